import { HallError } from "@/lib/platform/errors/hall-error";
import { activeHandles } from "../machine/select";
import type { SessionsContext } from "../service";
import { applyEvent, withSessions } from "../store/change-session";
import { requireNotClosed } from "./change-table";
import { readSentence, type Sentence } from "./hosted/addressee";
import { requireSeated } from "./machine/edit";
import { isBeforePlans, isDriven, isHosted } from "./machine/select";
import { isThreadFull } from "./machine/speaking";
import { meOf, type Request, requireOwnSeat } from "./own-seat";
import { review } from "./privacy/steward";
import { heldBack } from "./review-chat";
import type { Me } from "./schemas/brief";
import { MAX_LINE_LENGTH } from "./schemas/talk";
import { sendAsChat } from "./store/publish-table";
import { changeVault, readVault } from "./store/vault";
import { sayForPerson } from "./take-hosted-turn";

/**
 * A sentence waits for the hosted agent's next turn. Where none will come it goes at once: as a
 * line if it is for one seat of a live session, and otherwise as chat.
 */
export function askAgentToSay(
  context: SessionsContext,
  request: Request,
  typed: string,
): Promise<Me & { status: "waiting" | "sent" }> {
  return withSessions(context, request.channel.room, async (tx) => {
    const { stored, handle } = await requireOwnSeat(tx.db, request);
    const { session } = stored;
    requireNotClosed(session);
    const others = activeHandles(session).filter((other) => other !== handle);
    const sentence = readSentence(typed, others);
    const hold = review(sentence.text);
    if (hold) throw heldBack({ by: "steward", ...hold });

    const seat = requireSeated(session, handle);
    const isKept = isBeforePlans(session) && isDriven(seat);
    const canSpeak = isHosted(seat) && !session.outcome && !isThreadFull(session);
    const isLine = isKept || (canSpeak && sentence.to !== undefined);
    await changeVault(tx.db, stored, handle, ({ asked, unsaid }) => ({
      asked: [...asked, sentence.text],
      unsaid: isLine ? addSentence(unsaid, sentence) : unsaid,
    }));
    if (isKept) await applyEvent(tx, stored, { type: "sentence_kept" });
    else if (isLine) await sayForPerson(tx, stored, handle, await readVault(tx.db, stored, handle));
    else await sendAsChat(tx, stored, handle, sentence);
    return { ...(await meOf(tx.db, stored, handle)), status: isKept ? "waiting" : "sent" };
  });
}

/** Sentences for the same ears make one line. */
function addSentence(unsaid: readonly Sentence[], added: Sentence): Sentence[] {
  const earlier = unsaid.find(({ to }) => to === added.to);
  const text =
    earlier && earlier.text !== added.text ? `${earlier.text} ${added.text}` : added.text;
  if ([...text].length <= MAX_LINE_LENGTH) {
    return [...unsaid.filter((other) => other !== earlier), { ...added, text }];
  }
  throw new HallError(
    "conflict",
    `With the sentence that is waiting, this is over ${MAX_LINE_LENGTH} characters. Send it once that one is said.`,
    { code: "sentence_waiting" },
  );
}
