import * as z from "zod";
import { mean } from "../mediator/statistics";
import { fourDecimals } from "../quality/measure-quality";

const share = z.number().min(0).max(1);

const episodeSchema = z.object({ session: z.string(), mpc: share, provenance_weight: share });

/** The memory under `l9/rule_update/`. One written by hand needs only the three figures. */
export const priorSchema = z.object({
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
