import type { Hall } from "@/lib/runtime/hall";
import type { ModelProcess } from "./model/model-process";
import { hashPassage, type Passable, splitPassages } from "./passages";
import { type Progress, storePassages } from "./store-passages";
import { toVectorText } from "./vector";

interface Job extends Progress {
  readonly passages: { hash: string; text: string }[];
}

type Waiting = Passable & { serial: number; hash: string; passages: { hash: string }[] };

const PASSAGES_PER_ROUND = 24;
const TERMS_PER_ROUND = 100 * PASSAGES_PER_ROUND;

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
    const embedded = await Promise.all(
      jobs.flatMap(({ serial, passages }) =>
        passages.map(async ({ hash, text }) => {
          const vector = await model.embed(text, false);
          return { serial, hash, embedding: vector && toVectorText(vector) };
        }),
      ),
    );
    if (jobs.length === 0 || embedded.some(({ embedding }) => !embedding)) return false;

    await storePassages(hall, jobs, embedded);
    return true;
  });
}

async function findJobs(hall: Hall, roomId: string | undefined): Promise<Job[]> {
  const jobs: Job[] = [];
  let space = PASSAGES_PER_ROUND;
  for (const { serial, hash, passages: known, ...note } of await findWaiting(hall, roomId)) {
    if (space === 0) break;
    const texts = new Map(
      splitPassages(note).map((passage) => [hashPassage(passage), passage.text]),
    );
    const hashes = [...texts.keys()];
    for (const passage of known) texts.delete(passage.hash);

    const passages = [...texts].slice(0, space).map(([hash, text]) => ({ hash, text }));
    jobs.push({ serial, hash, passages, complete: texts.size <= space ? hashes : undefined });
    space -= passages.length;
  }
  return jobs;
}

/** Sizes come first, so that a queue of long notes is not read whole for every round. */
async function findWaiting(hall: Hall, roomId: string | undefined): Promise<Waiting[]> {
  const orderBy = [{ updatedAt: "desc" }, { serial: "desc" }] as const;
  const newest = await hall.db.prisma.memory.findMany({
    where: { isEmbedded: false, roomId },
    select: { serial: true, termCount: true },
    orderBy: [...orderBy],
    take: PASSAGES_PER_ROUND,
  });

  const serials: number[] = [];
  let terms = 0;
  for (const { serial, termCount } of newest) {
    if (terms < TERMS_PER_ROUND) serials.push(serial);
    terms += termCount;
  }
  if (serials.length === 0) return [];
  return hall.db.prisma.memory.findMany({
    where: { serial: { in: serials } },
    select: {
      serial: true,
      hash: true,
      key: true,
      title: true,
      body: true,
      passages: { select: { hash: true } },
    },
    orderBy: [...orderBy],
  });
}
