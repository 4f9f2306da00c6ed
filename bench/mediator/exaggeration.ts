import { mean, mediate } from "@/lib/modules/sessions";
import { declareScores } from "./declarations";
import { bestPointsOf, type Game, type Player, pointsOf } from "./game";
import { play, type Played } from "./play";
import { agreedShare, percent } from "./summarise";

const EXAGGERATIONS = [0, 0.1, 0.25, 0.5, 0.75];

/**
 * Every seat declares its scores, and the first raises its minimum part of the way to its best. It
 * still accepts by its true minimum.
 */
export function measureExaggeration(games: readonly Game[]): Record<string, string>[] {
  return EXAGGERATIONS.map((share) => {
    const plays = games.map((game, seed) => {
      const stated = (player: Player): Player =>
        player === game.players[0]
          ? { ...player, minimum: player.minimum + share * roomOf(player) }
          : player;
      return play(
        game,
        { mediator: mediate, declare: (player, agenda) => declareScores(stated(player), agenda) },
        seed,
      );
    });
    const agreed = plays.filter(({ session }) => session.outcome?.assignments);
    return {
      "Raised by": `${100 * share}%`,
      Agreed: agreedShare(plays),
      no_overlap: percent(plays.map(({ session }) => session.outcome?.reason === "no_overlap")),
      "Its gain in a deal": meanGain(agreed, (players) => players.slice(0, 1)),
      "Its gain overall": meanGain(plays, (players) => players.slice(0, 1)),
      "Others' gain overall": meanGain(plays, (players) => players.slice(1)),
    };
  });
}

function roomOf(player: Player): number {
  return bestPointsOf(player) - player.minimum;
}

/** How far the deal takes a player from its true minimum to its best. No deal is no gain. */
function meanGain(
  plays: readonly Played[],
  choose: (players: readonly Player[]) => Player[],
): string {
  const gains = plays.flatMap(({ game, session }) => {
    const deal = session.outcome?.assignments;
    return choose(game.players).map((player) =>
      deal ? (pointsOf(player, deal) - player.minimum) / (roomOf(player) || 1) : 0,
    );
  });
  return gains.length === 0 ? "–" : mean(gains).toFixed(2);
}
