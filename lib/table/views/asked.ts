import { pendingReplies } from "@/lib/negotiation/machine/select";
import type { Seat, Session } from "@/lib/negotiation/machine/session";
import { awaitedSeats, isDriven, isHosted } from "../machine/select";
import type { AskKind, Me } from "../schemas/brief";

const WORDING: Readonly<Record<AskKind, string>> = {
  brief: "Tell your agent what suits you. You may skip any question.",
  offer: "Offer on each need that you could take, then say that you are ready.",
  talk: "Say one useful line, or pass.",
  commit: "Choose the plan that you will commit to.",
  reply: "Answer the standing offer.",
};

export function askedOf(session: Session, handle: string): Me["asked"] {
  const seat = session.seats.find((seated) => seated.handle === handle);
  const kind = seat && kindAsked(session, seat);
  return kind ? { kind, text: WORDING[kind] } : null;
}

function kindAsked(session: Session, seat: Seat): AskKind | undefined {
  const { phase, table } = session;
  if (pendingReplies(session).includes(seat.handle)) return "reply";
  if (phase === "joining")
    return table && !table.ready.brief.includes(seat.handle) ? "brief" : undefined;
  if (!awaitedSeats(session).includes(seat)) return undefined;
  if (phase === "committing") return "commit";
  if (phase === "talking") return isDriven(seat) ? undefined : "talk";
  return phase === "briefing" && isHosted(seat) ? "brief" : "offer";
}
