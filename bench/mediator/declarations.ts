import type { Issue } from "@/lib/modules/graph/contract";
import type { Offer } from "@/lib/modules/sessions";
import type { DeclaredPreferences } from "@/lib/modules/sessions/contract";
import { type Player, scoreOf } from "./game";

/** What a player says when it joins. */
export type Declare = (
  player: Player,
  agenda: readonly Issue[],
) => { position?: Offer; preferences?: DeclaredPreferences };

export const declareScores: Declare = ({ scores, minimum }) => ({
  preferences: { scores, minimum },
});

export const declareRanking: Declare = (player, agenda) => ({
  preferences: {
    ranking: Object.fromEntries(agenda.map((issue) => [issue.name, rank(player, issue)])),
    priorities: agenda
      .toSorted((a, b) => stakeIn(player, b) - stakeIn(player, a))
      .map(({ name }) => name),
  },
});

export const declarePosition: Declare = (player, agenda) => ({
  position: Object.fromEntries(agenda.map((issue) => [issue.name, rank(player, issue)[0] ?? ""])),
});

export const declareNothing: Declare = () => ({});

function rank(player: Player, { name, options }: Issue): string[] {
  return options.toSorted((a, b) => scoreOf(player, name, b) - scoreOf(player, name, a));
}

function stakeIn(player: Player, { name, options }: Issue): number {
  const scores = options.map((option) => scoreOf(player, name, option));
  return Math.max(...scores) - Math.min(...scores);
}
