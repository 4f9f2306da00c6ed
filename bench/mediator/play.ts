import {
  createSession,
  type Mediation,
  type Rules,
  type Session,
  type SessionEvent,
  type Situation,
  situationOf,
  step,
} from "@/lib/modules/sessions";
import type { DeclaredPreferences } from "@/lib/modules/sessions/contract";
import type { Declare } from "./declarations";
import { Dice } from "./dice";
import { bestPointsOf, type Game } from "./game";
import { answer } from "./scripted-seat";

export interface Setting {
  readonly mediator: (situation: Situation) => Mediation;
  readonly declare: Declare;
  /** How far a seat's minimum strays either way from round to round, as a share of its best. */
  readonly wavering?: number;
}

export interface Played {
  readonly game: Game;
  readonly session: Session;
  /** Of each call to the mediator, in ms. */
  readonly times: readonly number[];
}

export const RULES: Rules = {
  n_steps: 20,
  round_timeout_s: 300,
  join_window_s: 60,
  join_extension_s: 30,
  join_max_s: 180,
};

/** One session through the real state machine, on a clock that stands still. */
export function play(
  game: Game,
  { mediator, declare, wavering = 0 }: Setting,
  seed: number,
): Played {
  const { agenda, players } = game;
  let session = createSession({ rules: RULES, agenda }, 0);
  const send = (event: SessionEvent): void => {
    session = step(session, event, 0).session;
  };

  const declared = new Map<string, DeclaredPreferences>();
  for (const player of players) {
    const { position, preferences } = declare(player, agenda);
    if (preferences) declared.set(player.handle, preferences);
    send({ type: "join", handle: player.handle, position });
  }
  send({ type: "start" });

  const dice = new Dice(seed);
  const times: number[] = [];
  while (!session.outcome) {
    const situation = situationOf(session, declared, seed);
    const began = performance.now();
    const mediation = mediator(situation);
    times.push(performance.now() - began);
    send({ type: "mediated", mediation });

    const round = session.rounds.at(-1);
    if (!round || mediation.kind === "no_overlap") break;
    const tried = session.rounds.map(({ offer }) => offer);
    for (const player of players) {
      const mood = (2 * dice.fraction() - 1) * wavering * bestPointsOf(player);
      const reply = answer({ ...player, minimum: player.minimum + mood }, agenda, round, tried);
      send({ type: "reply", handle: player.handle, reply });
    }
  }
  return { game, session, times };
}

/** The seeds are apart from those that made the games, so that no draw repeats one of theirs. */
export function playAll(games: readonly Game[], setting: Setting): Played[] {
  return games.map((game, index) => play(game, setting, -1 - index));
}
