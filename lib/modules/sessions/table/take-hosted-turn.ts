import type { Transaction } from "@/lib/platform/bus/bus";
import { activeHandles } from "../machine/select";
import type { Session } from "../machine/session";
import type { SessionsContext } from "../service";
import { applyEvent, withSessions } from "../store/change-session";
import { findLatest } from "../store/find-session";
import type { StoredSession } from "../store/stored-session";
import { chooseMove } from "./hosted/choose-move";
import { saySentence } from "./hosted/phrases";
import { type Move, sceneOf } from "./hosted/scene";
import { type Wording, wordLine } from "./hosted/word-line";
import { nextSpeaker } from "./machine/select";
import { isThreadFull } from "./machine/speaking";
import { screenLine } from "./privacy/screen-line";
import { reviseOffers, sendLine, signForSeat, stopLine } from "./speak";
import { addToFeed, changeVault, readVault, type Vault } from "./store/vault";

interface Turn {
  readonly handle: string;
  readonly vault: Vault;
  readonly move: Move;
  readonly wording?: Wording;
}

/** One hosted agent's turn in the talk. All of it commits together, so a kill repeats none of it. */
export async function takeHostedTurn(
  context: SessionsContext,
  basis: StoredSession,
  handle: string,
): Promise<void> {
  const wording = await wordAhead(context, basis, handle);
  if (context.closing.aborted) return;

  await withSessions(context, basis.channel.room, async (tx) => {
    const stored = await findLatest(tx.db, basis.channel);
    if (!stored || nextSpeaker(stored.session)?.handle !== handle) return;
    const vault = await readVault(tx.db, stored, handle);
    if (vault.unsaid.length > 0 && !isThreadFull(stored.session)) {
      await applyEvent(tx, await sayForPerson(tx, stored, handle, vault), { type: "pass", handle });
      return;
    }
    const move = moveOf(stored.session, handle, vault);
    if (move) await play(tx, stored, { handle, vault, move, wording });
    else await applyEvent(tx, stored, { type: "pass", handle });
  });
}

/** A model is too slow for a transaction, so it words the move that the rules are about to make. */
async function wordAhead(
  context: SessionsContext,
  basis: StoredSession,
  handle: string,
): Promise<Wording | undefined> {
  if (context.llm.name === undefined) return undefined;
  const vault = await readVault(context.db.prisma, basis, handle);
  const move = vault.unsaid.length === 0 ? moveOf(basis.session, handle, vault) : undefined;
  return move && wordLine(context, basis, handle, move.line);
}

function moveOf(session: Session, handle: string, vault: Vault): Move | undefined {
  return isThreadFull(session) ? undefined : chooseMove(sceneOf(session, handle, vault));
}

/** Says all that waits in the Say box, as far as the thread has room. It does not end the turn. */
export async function sayForPerson(
  tx: Transaction,
  before: StoredSession,
  handle: string,
  vault: Vault,
): Promise<StoredSession> {
  let stored = before;
  for (const { text, to } of vault.unsaid) {
    if (isThreadFull(stored.session)) break;
    const seated = activeHandles(stored.session).find((seat) => seat === to);
    const { line } = saySentence({ text, to: seated });
    const saying = await signForSeat(tx, stored, handle, line);
    const refusal = screenLine(stored.session, handle, vault, text);
    await changeVault(tx.db, stored, handle, ({ unsaid }) => ({ unsaid: unsaid.slice(1) }));
    if (refusal) {
      stored = await stopLine(tx, stored, saying, refusal);
      continue;
    }
    await addToFeed(tx.db, stored, handle, { kind: "said", text: `I said it for you: ${text}` });
    stored = await applyEvent(tx, stored, { type: "say", ...saying, source: "person" });
  }
  return stored;
}

async function play(
  tx: Transaction,
  stored: StoredSession,
  { handle, vault, move, wording }: Turn,
): Promise<void> {
  const isWorded = wording?.draft === move.line.text;
  const line = isWorded ? { ...move.line, text: wording.text } : move.line;
  const saying = await signForSeat(tx, stored, handle, line);
  const refusal = screenLine(stored.session, handle, vault, line.text);

  if (refusal) {
    const stopped = await stopLine(tx, stored, saying, refusal);
    if (isWorded && !isThreadFull(stopped.session))
      return play(tx, stopped, { handle, vault, move });
    // An offer needs no words. A withdrawal does, since it counts on another seat hearing of it.
    const revised = await reviseOffers(tx, stopped, handle, move.withdraw?.length ? {} : move);
    await applyEvent(tx, revised, { type: "pass", handle });
    return;
  }
  const source = isWorded ? "model" : "rules";
  const revised = await reviseOffers(tx, stored, handle, move);
  await sendLine(tx, revised, { ...saying, source, subject: line.subject });
}
