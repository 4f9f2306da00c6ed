import { parseArgs } from "node:util";
import { mediate } from "@/lib/modules/sessions";
import { rotateCounters } from "./baseline";
import { declareNothing, declarePosition, declareRanking, declareScores } from "./declarations";
import { measureExaggeration } from "./exaggeration";
import type { Game } from "./game";
import { generateGame, type Shape, USUAL_SHAPE } from "./generate-game";
import { playAll, type Setting } from "./play";
import { readGames, shuffleGame } from "./read-games";
import { agreedShare, meanRounds, summarise } from "./summarise";

type Row = Record<string, string>;

const ORDERS_PER_GAME = 100;
const GENERATED_GAMES = 200;
const GAMES_PER_SEAT_COUNT = 30;
const LARGE_GAMES = 10;
const LARGE_SHAPE: Shape = { seats: [12, 12], issues: 12, options: [6, 6], overlap: 0.001 };
const WAVERING = 0.1;

const BASELINE: Setting = { mediator: rotateCounters, declare: declareNothing };
const SETTINGS: [string, Setting][] = [
  ["No mediator", BASELINE],
  ["Nothing", { mediator: mediate, declare: declareNothing }],
  ["Position", { mediator: mediate, declare: declarePosition }],
  ["Ranking and priorities", { mediator: mediate, declare: declareRanking }],
  ["Scores and minimum", { mediator: mediate, declare: declareScores }],
];

function compare(games: readonly Game[], wavering = 0): Row[] {
  const baseline = playAll(games, { ...BASELINE, wavering });
  return SETTINGS.map(([name, setting]) => {
    const plays = setting === BASELINE ? baseline : playAll(games, { ...setting, wavering });
    return { "Seats declare": name, ...summarise(plays, baseline) };
  });
}

function sweepSeats(): Row[] {
  return range(11).map((index) => {
    const seats = index + 2;
    const games = generate({ ...USUAL_SHAPE, seats: [seats, seats] }, GAMES_PER_SEAT_COUNT);
    const cells = SETTINGS.map(([name, setting]) => {
      const plays = playAll(games, setting);
      return [name, `${agreedShare(plays)}, ${meanRounds(plays).toFixed(1)}`] as const;
    });
    return { Seats: String(seats), ...Object.fromEntries(cells) };
  });
}

function generate(shape: Shape, count: number): Game[] {
  return range(count).map((seed) => generateGame(shape, seed));
}

function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

function print(title: string, rows: readonly Row[]): void {
  const header = Object.keys(rows[0] ?? {});
  const widths = header.map((name) =>
    Math.max(name.length, ...rows.map((row) => row[name]?.length ?? 0)),
  );
  const lines = [
    header,
    widths.map((width) => "-".repeat(width)),
    ...rows.map(Object.values<string>),
  ];
  console.log(`\n${title}\n`);
  for (const cells of lines) {
    console.log(`| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`);
  }
}

const { values } = parseArgs({ options: { data: { type: "string" } } });
const published = values.data === undefined ? [] : readGames(values.data);
const shuffled = published.flatMap((game) =>
  range(ORDERS_PER_GAME).map((seed) => shuffleGame(game, seed)),
);
const generated = generate(USUAL_SHAPE, GENERATED_GAMES);

console.log("Median rounds are of the sessions that agreed. Mean rounds count a failure as 20.");
if (shuffled.length > 0) {
  print(
    `${published.length} games from --data, each in ${ORDERS_PER_GAME} orders`,
    compare(shuffled),
  );
}
print(`${GENERATED_GAMES} generated games`, compare(generated));
print(
  `The same, with minimums that waver by ${100 * WAVERING}% each round`,
  compare(generated, WAVERING),
);
print(`By seats, ${GAMES_PER_SEAT_COUNT} games each: agreed, mean rounds`, sweepSeats());
print(
  `${LARGE_GAMES} games of 12 seats, 12 issues and 6 options`,
  compare(generate(LARGE_SHAPE, LARGE_GAMES)),
);
print("One seat exaggerates its minimum: generated games", measureExaggeration(generated));
if (shuffled.length > 0) print("The same: games from --data", measureExaggeration(shuffled));
