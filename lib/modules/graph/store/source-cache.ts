import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { inTurns } from "@/lib/platform/turns";
import { GraphAssembler } from "../assembly/assemble-graph";
import { toStatements } from "../extraction/extraction";
import type { Facts, ReadSource } from "../facts";
import type { Citation } from "../graph";
import type { Graph } from "../walk-graph";
import { refsOf } from "./sources";

const PAGE = 100;

interface Row extends Citation {
  readonly stamp: string;
  readonly facts: string;
  readonly concepts: string | null;
  readonly relations: string | null;
}

/** A room's graph, assembled again only when its rows have changed, and from only those rows. */
export class SourceCache {
  private readonly assembler = new GraphAssembler();
  private sources = new Map<string, ReadSource>();
  private assembled?: { readonly listing: string; readonly graph: Graph };

  constructor(
    private readonly db: Database,
    private readonly roomId: string,
  ) {}

  /** `model` says whose extractions count. Calls must not overlap. */
  async read(model = ""): Promise<Graph> {
    const rows = Prisma.sql`(
      SELECT type, ref, facts, concepts, relations,
        concat(type, ' ', hash, md5(concepts || coalesce(relations, '')), ' ', ref) AS stamp
      FROM graph_sources AS source LEFT JOIN graph_extractions AS extraction
        ON extraction.room_id = source.room_id AND extraction.model = ${model}
          AND extraction.text_hash = source.text_hash
      WHERE source.room_id = ${this.roomId}::uuid
    ) AS stamped`;

    // As one text, since the embedded database takes far longer to hand over thousands of rows.
    const [{ listing } = { listing: "" }] = await this.db.query<{ listing: string }>(Prisma.sql`
      SELECT coalesce(string_agg(stamp, chr(10)), '') AS listing FROM ${rows}`);
    if (this.assembled?.listing === listing) return this.assembled.graph;

    const isWhole = await this.load(rows, listing === "" ? [] : listing.split("\n"));
    const graph = await this.assembler.assemble([...this.sources.values()]);
    this.assembled = isWhole ? { listing, graph } : undefined;
    return graph;
  }

  /** False if a row went or changed while they were being read. */
  private async load(rows: Prisma.Sql, stamps: readonly string[]): Promise<boolean> {
    const sources = new Map<string, ReadSource>();
    const missing: Citation[] = [];
    await inTurns(stamps, (stamp) => {
      const known = this.sources.get(stamp);
      if (known) sources.set(stamp, known);
      else missing.push(citationIn(stamp));
    });

    for (let at = 0; at < missing.length; at += PAGE) {
      const page = missing.slice(at, at + PAGE);
      const found = await this.db.query<Row>(Prisma.sql`
        SELECT * FROM ${rows}
        WHERE (type = 'memory' AND ref = ANY(${refsOf(page, "memory")}::text[]))
           OR (type = 'message' AND ref = ANY(${refsOf(page, "message")}::text[]))`);
      await inTurns(found, (row) => sources.set(row.stamp, toSource(row)));
    }

    this.sources = sources;
    return stamps.every((stamp) => sources.has(stamp));
  }
}

/** A stamp is a row's type, a word that changes with it or with what a model found, and its ref. */
function citationIn(stamp: string): Citation {
  const [type, , ...ref] = stamp.split(" ");
  return { type: type as Citation["type"], ref: ref.join(" ") };
}

function toSource({ type, ref, facts, ...extraction }: Row): ReadSource {
  return { type, ref, facts: JSON.parse(facts) as Facts, extracted: toStatements(extraction) };
}
