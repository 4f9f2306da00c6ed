import { Prisma } from "@/lib/db/generated/client";
import type { Hall } from "@/lib/runtime/hall";
import type { ModelProcess } from "./model/model-process";
import { hashPassage, MAX_PASSAGE_LENGTH, type Passable, splitPassages } from "./passages";
import { type EmbeddedPassage, type Progress, storePassages } from "./store-passages";
import { toScaledText } from "./vector";

interface Job extends Progress {
  readonly passages: { hash: string; text: string }[];
}

type Waiting = Passable & { serial: number; hash: string; known: string[] };

/** About half a second of the model's time. */
const CHARACTERS_PER_ROUND = 24 * MAX_PASSAGE_LENGTH;
const TERMS_PER_ROUND = 2400;
const NOTES_PER_ROUND = 96;
const NOTES_PER_STEP = { busy: 3, idle: 12 };

/**
 * Embeds some of what is waiting, the newest first, and says whether there was any. A long note
 * takes several rounds, so that it cannot hold up one that is written after it.
 */
export async function embedRound(
  hall: Hall,
  model: ModelProcess,
  roomId: string | undefined,
): Promise<boolean> {
  return hall.db.withLock("embedding", async () => {
    const jobs = await findJobs(hall, roomId);
    // All are sent at once, so that the model works on while the first are stored.
    const queue = jobs.map((job) => ({ job, embedding: embed(model, job) }));
    while (queue.length > 0) {
      const step = queue.splice(0, NOTES_PER_STEP[hall.pacer.isBusy ? "busy" : "idle"]);
      const embedded = (await Promise.all(step.map(({ embedding }) => embedding))).flat();
      if (embedded.some(({ embedding }) => !embedding)) return false;

      const progress = step.map(({ job }) => job);
      const store = (): Promise<void> => storePassages(hall, progress, embedded);
      // A search that waits for this round should not wait for rests as well.
      await (roomId === undefined ? hall.pacer.step(store) : store());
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

async function findJobs(hall: Hall, roomId: string | undefined): Promise<Job[]> {
  const jobs: Job[] = [];
  let space = CHARACTERS_PER_ROUND;
  for (const { serial, hash, known, ...note } of await findWaiting(hall, roomId)) {
    if (space <= 0) break;
    const texts = new Map(
      splitPassages(note).map((passage) => [hashPassage(passage), passage.text]),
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
function findWaiting(hall: Hall, roomId: string | undefined): Promise<Waiting[]> {
  const inRoom = roomId === undefined ? Prisma.empty : Prisma.sql`AND room_id = ${roomId}`;
  const limit = hall.pacer.isBusy ? NOTES_PER_ROUND / 4 : NOTES_PER_ROUND;
  return hall.db.query<Waiting>(Prisma.sql`
    SELECT serial, hash, key, title, body,
           ARRAY(SELECT hash FROM passages WHERE serial = newest.serial) AS known
    FROM (
      SELECT serial, hash, key, title, body, updated_at,
             sum(term_count) OVER (ORDER BY updated_at DESC, serial DESC) - term_count AS terms_before
      FROM memories WHERE NOT is_embedded ${inRoom}
      ORDER BY updated_at DESC, serial DESC LIMIT ${limit}
    ) AS newest
    WHERE terms_before < ${TERMS_PER_ROUND}
    ORDER BY updated_at DESC, serial DESC`);
}
