import { LIMITS } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import { findName } from "@/lib/platform/text/names";
import { alreadyEnded } from "../../machine/ending";
import { type Transition, withoutEffects } from "../../machine/events";
import { activeHandles } from "../../machine/select";
import type { Seat, Session } from "../../machine/session";
import type { Stop } from "../schemas/talk";
import { chain } from "../signing/transcript";
import { EVERYONE } from "../state";
import { requireSeated, timeOf, withOwnAgent, withTalk } from "./edit";
import { talkOf } from "./select";
import type { Saying } from "./step-table";

/** Adds a line to the chain. The speaker's turn goes on until its `pass`. */
export function say(session: Session, saying: Saying, now: number): Transition {
  const { handle, envelope, publicKey, source, subject } = saying;
  const seat = requireVoice(session, handle);
  const to = spellAddressee(session, handle, envelope.payload.to);
  requireKnownLine(session, envelope.payload.re);

  const { lines, keys } = talkOf(session);
  const signed = chain(lines.at(-1)?.signed, envelope, now);
  const hasKey = keys.some((key) => key.seat === handle);
  return withoutEffects(
    withTalk(withOwnAgent(session, seat, saying.agentDoor), {
      lines: [...lines, { signed, to, round: roundOf(session), source, subject }],
      keys: hasKey ? keys : [...keys, { seat: handle, public_key: publicKey }],
      isAlive: true,
      ...(source && { nextTurnAt: now + session.talkRules.pause_s * 1000 }),
    }),
  );
}

export function stop(
  session: Session,
  given: Pick<Stop, "id" | "from" | "by">,
  now: number,
): Transition {
  requireVoice(session, given.from);
  const { lines, stops } = talkOf(session);
  if (stops.some(({ id }) => id === given.id)) return withoutEffects(session);
  const place = { after_seq: lines.length, round: roundOf(session), ts: timeOf(now) };
  return withoutEffects(withTalk(session, { stops: [...stops, { ...given, ...place }] }));
}

export function isThreadFull(session: Session): boolean {
  const { lines, stops } = talkOf(session);
  return lines.length + stops.length >= LIMITS.lines;
}

function requireVoice(session: Session, handle: string): Seat {
  const seat = requireSeated(session, handle);
  if (session.outcome) throw alreadyEnded();
  if (!isThreadFull(session)) return seat;
  throw new HallError(
    "conflict",
    `The thread is full at ${LIMITS.lines} lines. Post a message instead.`,
    {
      code: "thread_full",
    },
  );
}

function roundOf(session: Session): number | null {
  return session.phase === "talking" ? talkOf(session).round : null;
}

export function spellAddressee(
  session: Session,
  handle: string,
  given: string | null | undefined,
): string {
  const others = activeHandles(session).filter((other) => other !== handle);
  const to = findName(given ?? EVERYONE, [EVERYONE, ...others]);
  if (to !== undefined) return to;
  throw new HallError(
    "invalid",
    `to: must be ${EVERYONE}, or another seat: ${others.join(", ")}.`,
    {
      code: "unknown_seat",
      valid_handles: others,
    },
  );
}

function requireKnownLine(session: Session, id: string | null | undefined): void {
  if (id == null || talkOf(session).lines.some((line) => line.signed.event_id === id)) return;
  throw new HallError(
    "invalid",
    `re: the thread has no line ${id}. Give a line's id, or leave it out.`,
    {
      code: "unknown_line",
    },
  );
}
