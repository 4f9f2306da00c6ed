import type { Door } from "@/lib/platform/operations/caller";
import { end } from "../../machine/ending";
import { type Transition, withoutEffects } from "../../machine/events";
import type { Session } from "../../machine/session";
import type { Effort } from "../schemas/need";
import type { SayEnvelope } from "../schemas/signed";
import type { Stage } from "../schemas/table";
import type { Stop } from "../schemas/talk";
import type { Line } from "../state";
import { commit, openCommit } from "./committing";
import { changeOffers } from "./offering";
import { say, stop } from "./speaking";
import { advance, markReady, shareSlots } from "./stages";
import { keepAlive, pass } from "./talking";

/**
 * The events of the stages between joining and the outcome. Only a session with needs has them all:
 *
 *     joining → briefing → offering → comparing → talking → planning ⇄ committing → recording
 *
 * While `comparing`, feed it the slots that the vaults share as a `compared` event. While
 * `planning`, feed it the hosted agents' last offers and then `planned`.
 */
export function stepTable(session: Session, event: TableEvent, now: number): Transition {
  switch (event.type) {
    case "offers":
      return changeOffers(session, event, now);
    case "ready":
      return markReady(session, event, now);
    case "advance":
      return advance(session, event.from, now);
    case "compared":
      return shareSlots(session, event.sharedSlots, now);
    case "planned":
      return session.phase === "planning" ? openCommit(session, now) : withoutEffects(session);
    case "say":
      return say(session, event, now);
    case "stop":
      return stop(session, event.stop, now);
    case "pass":
      return pass(session, event.handle, now);
    case "sentence_kept":
      return keepAlive(session);
    case "commit":
      return commit(session, event.handle, event.plan, now);
    case "linked":
      return withoutEffects({ ...session, nextSession: event.session });
    case "close":
      return close(session, now);
  }
}

function close(session: Session, now: number): Transition {
  if (session.closedAt !== undefined) return withoutEffects(session);
  const closed = { ...session, closedAt: now };
  const outcome = { reason: "aborted", note: "The host closed the Table" } as const;
  return session.outcome ? withoutEffects(closed) : end(closed, outcome, now);
}

interface BySeat {
  readonly handle: string;
  /** Set when the seat's own outside agent acts, which ends the Hall's driving of it. */
  readonly agentDoor?: Door;
}

export interface Offering extends BySeat {
  readonly offer?: readonly { need: string; minutes: number; effort: Effort; guessed?: boolean }[];
  readonly withdraw?: readonly string[];
  /** The seat itself withdraws, as against its hosted agent in a trade. */
  readonly declines?: boolean;
}

export interface Saying extends BySeat, Pick<Line, "source" | "subject"> {
  readonly envelope: SayEnvelope;
  readonly publicKey: string;
}

export type TableEvent =
  | ({ readonly type: "offers" } & Offering)
  | { readonly type: "ready"; readonly handle: string; readonly stage?: "brief" | "offers" }
  | { readonly type: "advance"; readonly from?: Stage }
  | { readonly type: "compared"; readonly sharedSlots: readonly string[] }
  | { readonly type: "planned" }
  | ({ readonly type: "say" } & Saying)
  | { readonly type: "stop"; readonly stop: Pick<Stop, "id" | "from" | "by"> }
  | { readonly type: "pass"; readonly handle: string }
  | { readonly type: "sentence_kept" }
  | { readonly type: "commit"; readonly handle: string; readonly plan: string }
  | { readonly type: "linked"; readonly session: string }
  | { readonly type: "close" };
