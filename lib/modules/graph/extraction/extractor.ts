import type { Result } from "@/lib/modules/llm";
import { findRooms, type Room } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import { BackgroundJob } from "@/lib/platform/jobs/background-job";
import { type Citation, graphChanged } from "../graph";
import type { GraphContext } from "../service";
import { readMaterial } from "../store/sources";
import { askConcepts, askRelations } from "./ask-stages";
import { excerptOf, GAVE_UP, readStage } from "./extraction";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 2 * 60 * 1000;

/** Has the language model read the rooms' sources, one text at a time across all servers. */
export class Extractor {
  readonly job: BackgroundJob;
  private pauseMs = 0;

  constructor(private readonly context: GraphContext) {
    this.job = new BackgroundJob(
      () => this.runRound(),
      (error) => {
        if (!context.closing.aborted)
          context.logger.error("Extraction failed and will be tried again.", error);
      },
    );
  }

  /** Does not cut short the pause after a failure. */
  wake(): void {
    this.job.runAfter(this.pauseMs);
  }

  private async runRound(): Promise<void> {
    const { db, llm, closing } = this.context;
    const { name } = llm;
    if (name === undefined || closing.aborted) return;

    const extractNext = async (): Promise<void> => {
      const rooms = await findRooms(this.context);
      const next = await findUnextracted(
        db.prisma,
        name,
        rooms.map(({ id }) => id),
      );
      const room = rooms.find(({ id }) => id === next?.roomId);
      const isDone = !next || !room || (await this.extract(name, room, next));
      this.pauseMs = isDone ? 0 : Math.min(2 * this.pauseMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
      if (next) this.wake();
    };
    await db.withLock("graph-extraction", extractNext, closing);
  }

  /** Each stage is stored as it ends, so that a failure or a kill costs at most one call. */
  private async extract(model: string, room: Room, source: Unextracted): Promise<boolean> {
    const { context } = this;
    const [material] = await readMaterial(context.db.prisma, room.id, [source]);
    const excerpt = material && excerptOf(material);
    if (excerpt?.hash !== source.textHash) {
      context.graph.noticeChange(room.name);
      return false;
    }

    const concepts = source.concepts ?? toStored(await askConcepts(context, room, excerpt.text));
    if (concepts === null) return false;
    await saveExtraction(context.db.prisma, model, source, { concepts, relations: null });

    const names = readStage<string>(concepts);
    const relations =
      names.length < 2 ? "[]" : toStored(await askRelations(context, room, excerpt.text, names));
    await saveExtraction(context.db.prisma, model, source, { concepts, relations });
    if (names.length > 0) await context.bus.publish(graphChanged.entry({ room_name: room.name }));
    return relations !== null;
  }
}

/** Null after a failure that time may mend, which leaves the stage in the queue. */
function toStored({ value, failure }: Result<unknown>): string | null {
  const isFinal = failure === undefined || failure === "nonsense" || failure === "refused";
  return isFinal ? JSON.stringify(value) : null;
}

export interface Unextracted extends Citation {
  readonly roomId: string;
  readonly textHash: string;
  /** The first stage's answer, if only the second is owed. */
  readonly concepts: string | null;
}

/** Memories before messages. Among them the choice is by lot, so that no slow text blocks the rest. */
async function findUnextracted(
  db: Queries,
  model: string,
  roomIds: readonly string[],
): Promise<Unextracted | undefined> {
  const [next] = await db.$queryRaw<Unextracted[]>`
    SELECT source.room_id::text AS "roomId", type, ref, source.text_hash AS "textHash", concepts
    FROM graph_sources AS source LEFT JOIN graph_extractions AS extraction
      ON extraction.room_id = source.room_id AND extraction.model = ${model}
        AND extraction.text_hash = source.text_hash
    WHERE source.room_id = ANY(${roomIds}::text[]::uuid[])
      AND source.text_hash IS NOT NULL AND relations IS NULL
    ORDER BY type, random() LIMIT 1`;
  return next;
}

async function saveExtraction(
  db: Queries,
  model: string,
  { roomId, textHash }: Unextracted,
  { concepts, relations }: { concepts: string; relations: string | null },
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO graph_extractions (room_id, model, text_hash, concepts, relations)
    SELECT id, ${model}::text, ${textHash}::text, ${concepts}::text, ${relations}::text
    FROM rooms WHERE id = ${roomId}::uuid FOR KEY SHARE
    ON CONFLICT (room_id, model, text_hash) DO UPDATE
      SET concepts = excluded.concepts, relations = excluded.relations`;
}

/** Those of texts that are gone, and those that the model should have another try at. */
export async function dropSpentExtractions(db: Queries, roomId: string): Promise<void> {
  await db.$executeRaw`
    DELETE FROM graph_extractions
    WHERE room_id = ${roomId}::uuid AND (concepts = ${GAVE_UP} OR text_hash NOT IN (
      SELECT text_hash FROM graph_sources WHERE room_id = ${roomId}::uuid AND text_hash IS NOT NULL
    ))`;
  await db.graphExtraction.updateMany({
    where: { roomId, relations: GAVE_UP },
    data: { relations: null },
  });
}
