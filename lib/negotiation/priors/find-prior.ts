import { findMemories, findMemory } from "@/lib/memory/find-memories";
import { nameOf } from "@/lib/memory/key";
import type { MemoryView } from "@/lib/memory/memory";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { priorKey, PRIORS_FOLDER } from "../records/keys";
import type { TeamPrior } from "../schemas/quality";
import { priorSchema } from "./prior";

/** The least cosine at which two topics are taken for one. */
const SAME_TOPIC = 0.6;
const MAX_COMPARED = 500;

/** The prior on the topic of this name, else on the one closest to it in meaning. */
export async function findPrior(
  hall: Hall,
  room: Room,
  topic: string,
): Promise<TeamPrior | undefined> {
  const byName = toTeamPrior(await findMemory(hall, room, priorKey(topic)));
  if (byName) return byName;

  const query = { prefix: `${PRIORS_FOLDER}/`, limit: MAX_COMPARED };
  const priors = (await findMemories(hall, room, query)).flatMap((one) => toTeamPrior(one) ?? []);
  let best: { prior?: TeamPrior; similarity: number } = { similarity: SAME_TOPIC };
  for (const prior of priors) {
    const similarity = (await hall.negotiation.topics.similarity(topic, prior.topic)) ?? 0;
    if (similarity >= best.similarity) best = { prior, similarity };
  }
  return best.prior;
}

function toTeamPrior(memory: MemoryView | undefined): TeamPrior | undefined {
  const prior = priorSchema.safeParse(memory?.value).data;
  if (!memory || !prior) return undefined;
  const { topic = nameOf(memory.key), confidence, provenance_weight, episode_count } = prior;
  return { topic, confidence, provenance_weight, episode_count };
}
