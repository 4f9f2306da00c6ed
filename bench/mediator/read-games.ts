import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { Dice } from "./dice";
import type { Game } from "./game";

const fileSchema = z.object({
  issues: z.record(z.string(), z.array(z.string()).min(1)),
  seats: z.array(
    z.object({
      handle: z.string(),
      minimum: z.number(),
      scores: z.record(z.string(), z.record(z.string(), z.number())),
    }),
  ),
});

/** The JSON files in `dir/games`, or in `dir` itself. */
export function readGames(dir: string): Game[] {
  const folder = [path.join(dir, "games"), dir].find((each) => existsSync(each));
  const files = folder ? readdirSync(folder).filter((file) => file.endsWith(".json")) : [];
  if (!folder || files.length === 0) {
    throw new Error(`No games in ${dir}. Give --data a folder that holds games/*.json.`);
  }
  return files.sort().map((file) => {
    const parsed = fileSchema.safeParse(JSON.parse(readFileSync(path.join(folder, file), "utf8")));
    if (!parsed.success)
      throw new Error(`${file} is not a game.\n${z.prettifyError(parsed.error)}`);
    const { issues, seats } = parsed.data;
    const agenda = Object.entries(issues).map(([name, options]) => ({ name, options }));
    return { agenda, players: seats };
  });
}

export function shuffleGame({ agenda, players }: Game, seed: number): Game {
  const dice = new Dice(seed);
  return {
    agenda: dice
      .shuffle(agenda)
      .map(({ name, options }) => ({ name, options: dice.shuffle(options) })),
    players: dice.shuffle(players),
  };
}
