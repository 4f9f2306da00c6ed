import type { ModelProcess } from "@/lib/modules/embeddings";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import {
  hashPassage,
  MAX_PASSAGE_LENGTH,
  type Passable,
  splitPassages,
  withMeaning,
} from "./passages";
import type { SearchContext } from "./service";
import { fromScaledText, toScaledText } from "./vector";

interface Job extends Progress {
  readonly passages: { hash: string; text: string }[];
}

type Waiting = Passable & { serial: number; hash: string; known: string[] };

/** About half a second of the model's time. */
const CHARACTERS_PER_ROUND = 24 * MAX_PASSAGE_LENGTH;
const TERMS_PER_ROUND = 2400;
const NOTES_PER_ROUND = 96;
/** A note with more takes several seconds. It goes after all others, and no search waits for it. */
export const LONG_NOTE_TERMS = 10_000;
const NOTES_PER_STEP = { busy: 3, idle: 12 };

/**
 * Embeds some of what is waiting, the newest first, and says whether there was any. A long note
 * takes several rounds, so that it cannot hold up one that is written after it.
 */
export async function embedRound(
  context: SearchContext,
  model: ModelProcess,
  roomId: string | undefined,
): Promise<boolean> {
  return context.db.withLock("embedding", async () => {
    const jobs = await findJobs(context, roomId);
    // All are sent at once, so that the model works on while the first are stored.
    const queue = jobs.map((job) => ({ job, embedding: embed(model, job) }));
    while (queue.length > 0) {
      const step = queue.splice(0, NOTES_PER_STEP[context.pacer.isBusy ? "busy" : "idle"]);
      const embedded = (await Promise.all(step.map(({ embedding }) => embedding))).flat();
      if (embedded.some(({ embedding }) => !embedding)) return false;

      const progress = step.map(({ job }) => job);
      const store = (): Promise<void> => storePassages(context, progress, embedded);
      // A search that waits for this round should not wait for rests as well.
      await (roomId === undefined ? context.pacer.step(store) : store());
    }
    return jobs.length > 0;
  });
}

function embed(model: ModelProcess, { serial, passages }: Job): Promise<EmbeddedPassage[]> {
  return Promise.all(
    passages.map(async ({ hash, text }) => {
      const vector = await model.embed(text, false);
      return { serial, hash, embedding: vector && toScaledText(vector) };
    }),
  );
}

async function findJobs(context: SearchContext, roomId: string | undefined): Promise<Job[]> {
  const jobs: Job[] = [];
  let space = CHARACTERS_PER_ROUND;
  const short = await findWaiting(context, roomId, LONG_NOTE_TERMS);
  const waiting = short.length > 0 ? short : await findWaiting(context, roomId, 2 ** 31 - 1);

  for (const { serial, hash, known, ...note } of waiting) {
    if (space <= 0) break;
    const texts = new Map(
      withMeaning(splitPassages(note)).map((passage) => [hashPassage(passage), passage.text]),
    );
    const hashes = [...texts.keys()];
    for (const stored of known) texts.delete(stored);

    const passages: Job["passages"] = [];
    for (const [hash, text] of texts) {
      if (space <= 0) break;
      passages.push({ hash, text });
      space -= text.length;
    }
    const complete = passages.length === texts.size ? hashes : undefined;
    jobs.push({ serial, hash, passages, complete });
  }
  return jobs;
}

/** Sizes come first, so that a queue of long notes is not read whole for every round. */
function findWaiting(
  context: SearchContext,
  roomId: string | undefined,
  maxTerms: number,
): Promise<Waiting[]> {
  const inRoom = roomId === undefined ? Prisma.empty : Prisma.sql`AND room_id = ${roomId}`;
  const limit = context.pacer.isBusy ? NOTES_PER_ROUND / 4 : NOTES_PER_ROUND;
  return context.db.query<Waiting>(Prisma.sql`
    SELECT serial, hash, key, title, body,
           ARRAY(SELECT hash FROM passages WHERE serial = newest.serial) AS known
    FROM (
      SELECT serial, hash, key, title, body, updated_at,
             sum(term_count) OVER (ORDER BY updated_at DESC, serial DESC) - term_count AS terms_before
      FROM memories WHERE NOT is_embedded AND term_count <= ${maxTerms} ${inRoom}
      ORDER BY updated_at DESC, serial DESC LIMIT ${limit}
    ) AS newest
    WHERE terms_before < ${TERMS_PER_ROUND}
    ORDER BY updated_at DESC, serial DESC`);
}

export interface Progress {
  readonly serial: number;
  /** The memory's, when its passages were worked out. */
  readonly hash: string;
  /** The hashes of all its passages, once the last of them has a vector. */
  readonly complete?: readonly string[];
}

export interface EmbeddedPassage {
  readonly serial: number;
  readonly hash: string;
  readonly embedding?: string;
}

/**
 * A memory that was edited while the model ran stays in the queue. So does one that a writer has
 * locked, since waiting for it could deadlock with a batch.
 */
async function storePassages(
  context: SearchContext,
  progress: readonly Progress[],
  passages: readonly EmbeddedPassage[],
): Promise<void> {
  const serials = progress.map(({ serial }) => serial);
  const finished = progress.flatMap(({ serial, hash, complete }) =>
    complete ? { serial, hash, complete } : [],
  );
  await context.db.query(Prisma.sql`
    WITH memory AS (
      SELECT serial, room_id, hash FROM memories
      WHERE serial = ANY (${serials}::int[]) FOR UPDATE SKIP LOCKED
    ), finished AS (
      SELECT serial, complete FROM memory
      JOIN json_to_recordset(${asJson(finished)})
        AS job(serial int, hash text, complete text[]) USING (serial, hash)
    ), added AS (
      INSERT INTO passages (serial, hash, room_id, embedding)
      SELECT serial, passage.hash, room_id, ${fromScaledText(Prisma.sql`embedding`)} FROM memory
      JOIN json_to_recordset(${asJson(passages)})
        AS passage(serial int, hash text, embedding text) USING (serial)
      ON CONFLICT DO NOTHING
    ), dropped AS (
      DELETE FROM passages USING finished
      WHERE passages.serial = ANY (${serials}::int[])
        AND passages.serial = finished.serial AND passages.hash <> ALL (complete)
    )
    UPDATE memories SET is_embedded = true
    WHERE serial = ANY (ARRAY(SELECT serial FROM finished))`);
}
