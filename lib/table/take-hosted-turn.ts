import type { Transaction } from "@/lib/bus/bus";
import type { Session } from "@/lib/negotiation/machine/session";
import { applyEvent, withSessions } from "@/lib/negotiation/store/change-session";
import { findLatest } from "@/lib/negotiation/store/find-session";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";
import type { Hall } from "@/lib/runtime/hall";
import { chooseMove } from "./hosted/choose-move";
import type { Move } from "./hosted/scene";
import { sceneOf } from "./hosted/scene-of";
import { saySentence } from "./hosted/sentence";
import { nextSpeaker } from "./machine/select";
import { isThreadFull } from "./machine/speaking";
import { screenLine } from "./privacy/screen-line";
import { reviseOffers, sendLine, signForSeat, stopLine } from "./speak";
import { addToFeed, changeVault, readVault, type Vault } from "./store/vault";

/** One hosted agent's turn in the talk. All of it commits together, so a kill repeats none of it. */
export async function takeHostedTurn(
  hall: Hall,
  basis: StoredSession,
  handle: string,
): Promise<void> {
  await withSessions(hall, basis.channel.room, async (tx) => {
    const stored = await findLatest(tx.db, basis.channel);
    if (!stored || nextSpeaker(stored.session)?.handle !== handle) return;
    const vault = await readVault(tx.db, stored, handle);
    const move = moveOf(stored.session, handle, vault);
    if (move) await play(tx, stored, { handle, vault, move });
    else await applyEvent(tx, stored, { type: "pass", handle });
  });
}

function moveOf(session: Session, handle: string, { waiting, brief }: Vault): Move | undefined {
  if (isThreadFull(session)) return undefined;
  return waiting === undefined ? chooseMove(sceneOf(session, handle, brief)) : saySentence(waiting);
}

async function play(
  tx: Transaction,
  stored: StoredSession,
  { handle, vault, move }: { handle: string; vault: Vault; move: Move },
): Promise<void> {
  const { line } = move;
  const saying = await signForSeat(tx, stored, handle, line);
  const refusal = screenLine(stored.session, handle, vault, line.text);
  await changeVault(tx.db, stored, handle, () => ({ waiting: undefined }));

  if (refusal) {
    const stopped = await stopLine(tx, stored, saying, refusal);
    // An offer needs no words. A withdrawal does, since it counts on another seat hearing of it.
    const revised = await reviseOffers(tx, stopped, handle, move.withdraw?.length ? {} : move);
    await applyEvent(tx, revised, { type: "pass", handle });
    return;
  }
  const source = vault.waiting === undefined ? "rules" : "person";
  if (source === "person") {
    await addToFeed(tx.db, stored, handle, {
      kind: "said",
      text: `I said it for you: ${line.text}`,
    });
  }
  const revised = await reviseOffers(tx, stored, handle, move);
  await sendLine(tx, revised, { ...saying, source, subject: line.subject });
}
