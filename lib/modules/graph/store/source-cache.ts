import { setImmediate } from "node:timers/promises";
import type { Queries } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { assembleGraph } from "../assembly/assemble-graph";
import { toStatements } from "../extraction/extraction";
import type { Facts, ReadSource } from "../facts";
import type { Citation } from "../graph";
import type { Graph } from "../walk-graph";
import { refsOf } from "./sources";

const PAGE = 100;

interface Stamped extends Citation {
  readonly stamp: string;
}

interface Row extends Stamped {
  readonly facts: string;
  readonly concepts: string | null;
  readonly relations: string | null;
}

/** A room's graph, assembled again only when its rows have changed, and from only those rows. */
export class SourceCache {
  private sources = new Map<string, ReadSource>();
  private assembled?: { readonly fingerprint: string; readonly graph: Graph };

  constructor(
    private readonly db: Queries,
    private readonly roomId: string,
  ) {}

  /** `model` says whose extractions count. Calls must not overlap. */
  async read(model = ""): Promise<Graph> {
    const rows = Prisma.sql`(
      SELECT type, ref, facts, concepts, relations,
             md5(concat(type, ref, ':', hash, concepts, relations)) AS stamp
      FROM graph_sources AS source LEFT JOIN graph_extractions AS extraction
        ON extraction.room_id = source.room_id AND extraction.model = ${model}
          AND extraction.text_hash = source.text_hash
      WHERE source.room_id = ${this.roomId}::uuid
    ) AS stamped`;
    const [{ fingerprint } = { fingerprint: "" }] = await this.db.$queryRaw<
      { fingerprint: string }[]
    >`
      SELECT md5(coalesce(string_agg(stamp, '' ORDER BY stamp), '')) AS fingerprint FROM ${rows}`;
    if (this.assembled?.fingerprint === fingerprint) return this.assembled.graph;

    const isWhole = await this.load(rows);
    const graph = await assembleGraph([...this.sources.values()]);
    this.assembled = isWhole ? { fingerprint, graph } : undefined;
    return graph;
  }

  /** False if a row went while they were being read. */
  private async load(rows: Prisma.Sql): Promise<boolean> {
    const stamped = await this.db.$queryRaw<Stamped[]>`SELECT type, ref, stamp FROM ${rows}`;
    const sources = new Map<string, ReadSource>();
    const missing: Stamped[] = [];
    for (const row of stamped) {
      const known = this.sources.get(row.stamp);
      if (known) sources.set(row.stamp, known);
      else missing.push(row);
    }
    for (let at = 0; at < missing.length; at += PAGE) {
      const page = missing.slice(at, at + PAGE);
      const found = await this.db.$queryRaw<Row[]>`
        SELECT * FROM ${rows}
        WHERE (type = 'memory' AND ref = ANY(${refsOf(page, "memory")}::text[]))
           OR (type = 'message' AND ref = ANY(${refsOf(page, "message")}::text[]))`;
      for (const row of found) sources.set(row.stamp, toSource(row));
      await setImmediate();
    }
    this.sources = sources;
    return sources.size === stamped.length;
  }
}

function toSource({ type, ref, facts, ...extraction }: Row): ReadSource {
  return { type, ref, facts: JSON.parse(facts) as Facts, extracted: toStatements(extraction) };
}
