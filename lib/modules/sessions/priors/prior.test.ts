import { expect, it } from "vitest";
import { addEpisode, type Prior } from "./prior";

function priorOf(episodes: [mpc: number, weight: number][], start?: Prior) {
  return episodes.reduce(
    (prior, [mpc, provenance_weight], index) =>
      addEpisode(prior, "topic", { session: `s${index}`, mpc, provenance_weight }),
    start,
  );
}

it("averages the episodes' mpc by their provenance weights", () => {
  const prior = priorOf([
    [0.85, 1],
    [0.5, 0.3333],
  ]);
  expect(prior).toMatchObject({ confidence: 0.7625, provenance_weight: 0.6667, episode_count: 2 });
});

it("averages plainly when every weight is 0", () => {
  expect(
    priorOf([
      [0.8, 0],
      [0.4, 0],
    ]),
  ).toMatchObject({ confidence: 0.6, provenance_weight: 0 });
});

it("counts a session once", () => {
  const prior = priorOf([[0.8, 1]]);
  expect(priorOf([[0.8, 1]], prior)).toBe(prior);
});

it("builds on a prior that lists no episodes", () => {
  const byHand = { confidence: 0.6, provenance_weight: 1, episode_count: 3 };
  expect(priorOf([[1, 1]], byHand)).toMatchObject({ confidence: 0.7, episode_count: 4 });
});
