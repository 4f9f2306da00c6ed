import * as z from "zod";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { findMemories, findMemory, writeMemories } from "@/lib/modules/memory";
import { type MemoryView, nameOf } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { mean } from "../mediator/statistics";
import { fourDecimals } from "../quality/measure-quality";
import { priorKey, PRIORS_FOLDER } from "../records/keys";
import type { Metrics, TeamPrior } from "../schemas/quality";
import type { SessionsContext } from "../service";

const share = z.number().min(0).max(1);

const episodeSchema = z.object({ session: z.string(), mpc: share, provenance_weight: share });

/** The memory under `l9/rule_update/`. One written by hand needs only the three figures. */
const priorSchema = z.object({
  topic: z.string().optional(),
  confidence: share,
  provenance_weight: share,
  episode_count: z.int().min(1).max(10_000),
  episodes: z.array(episodeSchema).optional(),
});

export type Prior = z.infer<typeof priorSchema>;

type Episode = z.infer<typeof episodeSchema>;

/** The same prior, if it already counts that session. */
export function addEpisode(prior: Prior | undefined, topic: string, episode: Episode): Prior {
  const earlier = prior ? episodesOf(prior) : [];
  if (prior && earlier.some(({ session }) => session === episode.session)) return prior;

  const episodes = [...earlier, episode];
  const weight = mean(episodes.map(({ provenance_weight }) => provenance_weight));
  const confidence =
    weight === 0
      ? mean(episodes.map(({ mpc }) => mpc))
      : mean(episodes.map(({ mpc, provenance_weight }) => mpc * provenance_weight)) / weight;
  return {
    topic,
    confidence: fourDecimals(confidence),
    provenance_weight: fourDecimals(weight),
    episode_count: episodes.length,
    episodes,
  };
}

function episodesOf({ episodes, episode_count, confidence, provenance_weight }: Prior): Episode[] {
  const typical = { session: "unknown", mpc: confidence, provenance_weight };
  return episodes ?? Array.from({ length: episode_count }, () => typical);
}

/** The least cosine at which two topics are taken for one. */
const SAME_TOPIC = 0.6;
const MAX_COMPARED = 500;

/** The prior on the topic of this name, else on the one closest to it in meaning. */
export async function findPrior(
  context: SessionsContext,
  room: Room,
  topic: string,
): Promise<TeamPrior | undefined> {
  const byName = toTeamPrior(await findMemory(context, room, priorKey(topic)));
  if (byName) return byName;

  const query = { prefix: `${PRIORS_FOLDER}/`, limit: MAX_COMPARED };
  const priors = (await findMemories(context, room, query)).flatMap(
    (one) => toTeamPrior(one) ?? [],
  );
  let best: { prior?: TeamPrior; similarity: number } = { similarity: SAME_TOPIC };
  for (const prior of priors) {
    const similarity = (await context.embeddings.similarity(topic, prior.topic)) ?? 0;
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

/** Counts a session once, however often it is called. */
export async function updatePrior(
  context: SessionsContext,
  room: Room,
  topic: string,
  shortId: string,
  { mpc, provenance_weight }: Metrics,
): Promise<void> {
  const key = priorKey(topic);
  const memory = await findMemory(context, room, key);
  const prior = priorSchema.safeParse(memory?.value).data;
  if (memory && !prior) {
    throw new HallError("conflict", "It holds something other than a prior. Move or delete it.");
  }
  const value = addEpisode(prior, topic, { session: shortId, mpc, provenance_weight });
  if (value !== prior)
    await writeMemories(context, room, [{ key, value, created_by: MEDIATOR_HANDLE }]);
}
