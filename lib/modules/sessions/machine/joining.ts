import { isDeepStrictEqual } from "node:util";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import { foldName } from "@/lib/platform/text/names";
import { requireWithinLimits } from "../agenda/agenda";
import { agendaOfPositions, deriveAgenda } from "../agenda/derive-agenda";
import { spellOffer } from "../agenda/spelling";
import type { Offer } from "../mediator/situation";
import { openStages } from "../table/machine/stages";
import { closeWindow, end } from "./ending";
import { after, type Join, type Transition, withoutEffects } from "./events";
import { newNamesIn } from "./offers";
import { isFixed, pendingJoins } from "./select";
import type { Seat, Session } from "./session";

const EXPECT_WAIT_S = 600;
/** A Table waits for its host. This only keeps one that was forgotten from holding its room for ever. */
const TABLE_WAIT_S = 7 * 86_400;

export function join(session: Session, request: Join, now: number): Transition {
  const { handle } = request;
  requireOpenSeat(session, handle);
  const seated = session.seats.find((seat) => seat.handle === handle);
  if (seated && request.publicKey !== undefined && request.publicKey !== seated.publicKey) {
    throw new HallError(
      "conflict",
      `A seat keeps the key of its first join. Leave public_key out.`,
      {
        code: "key_already_set",
      },
    );
  }
  const seat: Seat = {
    handle,
    kind: request.kind ?? "rest",
    publicKey: request.publicKey,
    isPerson: request.isPerson ?? false,
    joinedAt: now,
    isDropped: false,
    skipsTalk: (request.skipsTalk && !session.table) || undefined,
    ...seated,
    intent: request.intent ?? seated?.intent,
    position: spellPosition(session, request) ?? seated?.position,
  };
  if (
    seated &&
    seated.intent === seat.intent &&
    isDeepStrictEqual(seated.position, seat.position)
  ) {
    return withoutEffects(session);
  }
  const seats = seated
    ? session.seats.with(session.seats.indexOf(seated), seat)
    : [...session.seats, seat];
  requireWithinLimits(agendaOfPositions(seats));

  const window = (seated && session.window) ?? windowAfterJoin(session, now);
  const next = { ...session, seats, window, deadline: window.endsAt };
  const isComplete = next.expect.length > 0 && pendingJoins(next).length === 0;
  return after({ type: "joined", handle }, isComplete ? start(next, now) : withoutEffects(next));
}

/** Closes the join window. */
export function start(session: Session, now: number): Transition {
  if (session.phase !== "joining") return withoutEffects(session);
  if (session.seats.length < 2) return end(session, { reason: "not_enough_agents" }, now);
  const withAgenda = isFixed(session) ? session : { ...session, ...deriveAgenda(session) };
  return after({ type: "started" }, openStages(closeWindow(withAgenda, now), now));
}

function requireOpenSeat({ phase, seats, expect }: Session, handle: string): void {
  if (foldName(handle) === foldName(MEDIATOR_HANDLE)) {
    throw new HallError("invalid", `${MEDIATOR_HANDLE} is the mediator. Join by another name.`, {
      code: "reserved_handle",
    });
  }
  if (phase !== "joining") {
    const isSeated = seats.some((seat) => seat.handle === handle && !seat.isDropped);
    const next = isSeated
      ? "You already have a seat: await your tick."
      : "Wait for this session to end, then join the next.";
    throw new HallError("conflict", `The join window has closed. ${next}`, {
      code: "join_window_closed",
    });
  }
  if (new Set([...seats.map((seat) => seat.handle), ...expect, handle]).size > LIMITS.seats) {
    throw new HallError(
      "conflict",
      `All ${LIMITS.seats} seats are taken or kept for expected agents. Join the next session.`,
      { code: "session_full" },
    );
  }
}

function spellPosition(session: Session, { handle, position, allowNew }: Join): Offer | undefined {
  if (!position) return undefined;
  if (session.table && Object.keys(position).length > 0) {
    throw new HallError(
      "invalid",
      "This session divides needs. Join without a position, then offer.",
      {
        code: "position_at_table",
      },
    );
  }
  const others = session.seats.filter((seat) => seat.handle !== handle);
  const agenda = isFixed(session) ? session.agenda : agendaOfPositions(others);
  return spellOffer(agenda, position, newNamesIn(session, allowNew));
}

function windowAfterJoin(session: Session, now: number): NonNullable<Session["window"]> {
  const { rules, window, expect } = session;
  if (session.table) return window ?? { openedAt: now, endsAt: now + TABLE_WAIT_S * 1000 };
  if (!window) {
    const seconds = Math.max(rules.join_window_s, expect.length > 0 ? EXPECT_WAIT_S : 0);
    return { openedAt: now, endsAt: now + seconds * 1000 };
  }
  const extended = Math.min(
    now + rules.join_extension_s * 1000,
    window.openedAt + rules.join_max_s * 1000,
  );
  return { ...window, endsAt: Math.max(window.endsAt, extended) };
}
