import type { SessionDetail } from "@/lib/negotiation/schemas/session";
import type { WaitingItem } from "./overview";

type Need = Pick<WaitingItem, "kind" | "handles">;

/** `sessions` has each room's newest first. `handle` is the person's own name. */
export function waitingInSessions(
  sessions: readonly SessionDetail[],
  handle: string | undefined,
): WaitingItem[] {
  return sessions.flatMap((session) => {
    const room = session.parent_room_name;
    const isLatest = sessions.find((each) => each.parent_room_name === room) === session;
    const need = session.active ? whileLive(session, handle) : onceEnded(session, isLatest);
    if (!need) return [];
    return {
      ...need,
      id: `${session.id}:${need.kind}:${session.stage}:${session.round}`,
      room,
      text: session.topic ?? `Session ${session.short_id}`,
      session: session.short_id,
      since: session.ended_at ?? session.rounds.at(-1)?.opened_at ?? session.created_at,
    };
  });
}

function whileLive(session: SessionDetail, handle: string | undefined): Need | undefined {
  const isPerson = (name: string): boolean =>
    session.seats.find((seat) => seat.handle === name)?.is_person ?? name === handle;
  // In the talk it is a person's agent that is awaited, and never the person.
  const people = session.stage === "talk" ? [] : session.waiting_for.filter(isPerson);
  if (people.length > 0) return { kind: "turn", handles: people };

  const silentBefore = session.rounds.at(-2)?.silent_seats ?? [];
  const silent = session.waiting_for.filter((name) => silentBefore.includes(name));
  return silent.length > 0 ? { kind: "stalled", handles: silent } : undefined;
}

/** A failure stops waiting once the room has tried again, and an abort was somebody's choice. */
function onceEnded(session: SessionDetail, isLatest: boolean): Need | undefined {
  const { outcome, verdict, participants: handles } = session;
  if (verdict === "contested" || verdict === "low_confidence")
    return { kind: "contested", handles };
  const hasFailed = outcome?.broken && outcome.reason !== "aborted";
  return hasFailed && isLatest ? { kind: "failed", handles } : undefined;
}
