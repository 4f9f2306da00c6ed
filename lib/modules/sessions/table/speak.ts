import { randomUUID } from "node:crypto";
import type { Transaction } from "@/lib/platform/bus/bus";
import { applyEvent } from "../store/change-session";
import type { StoredSession } from "../store/stored-session";
import { describeRevision } from "./hosted/phrases";
import { type Revision, sceneOf, threadOf } from "./hosted/scene";
import { completeTrade } from "./hosted/trades";
import { isBeforePlans, isDriven } from "./machine/select";
import { spellAddressee } from "./machine/speaking";
import type { Saying } from "./machine/step-table";
import type { Refusal } from "./privacy/screen-line";
import type { Payload } from "./schemas/signed";
import { sign } from "./signing/jws";
import { heldKeyPair } from "./store/signers";
import { addToFeed, readVault } from "./store/vault";

/** A line signed with the key that the Hall holds for the seat. */
export async function signForSeat(
  tx: Transaction,
  stored: StoredSession,
  handle: string,
  { text, intent, to, re }: Pick<Payload, "text" | "intent" | "to" | "re">,
): Promise<Saying> {
  const { privateKey, publicKey } = await heldKeyPair(tx.db, stored, handle);
  const said = {
    event_id: randomUUID(),
    type: "coalition.say" as const,
    session: stored.channel.name,
    sender: handle,
    payload: { to: spellAddressee(stored.session, handle, to), text, intent, re: re ?? undefined },
  };
  return { handle, publicKey, envelope: await sign(said, privateKey) };
}

/** Sends a line that has passed its checks, and ends the seat's turn. */
export async function sendLine(
  tx: Transaction,
  stored: StoredSession,
  saying: Saying,
): Promise<StoredSession> {
  const said = await applyEvent(tx, stored, { type: "say", ...saying });
  return applyEvent(tx, await followThrough(tx, said), { type: "pass", handle: saying.handle });
}

/** The room sees that a line was stopped. Only the seat's own feed says why. */
export async function stopLine(
  tx: Transaction,
  stored: StoredSession,
  { handle, envelope }: Saying,
  { by, reason }: Refusal,
): Promise<StoredSession> {
  const stop = { id: envelope.event_id, from: handle, by };
  const stopped = await applyEvent(tx, stored, { type: "stop", stop });
  const text = `A line from your seat was not sent. ${reason}`;
  if (stopped !== stored) await addToFeed(tx.db, stored, handle, { kind: "stopped", text });
  return stopped;
}

export async function reviseOffers(
  tx: Transaction,
  stored: StoredSession,
  handle: string,
  { offer = [], withdraw = [] }: Partial<Revision>,
  whyWithdrawn?: string,
): Promise<StoredSession> {
  if (offer.length + withdraw.length === 0) return stored;
  await addToFeed(tx.db, stored, handle, ...describeRevision({ offer, withdraw }, whyWithdrawn));
  return applyEvent(tx, stored, { type: "offers", handle, offer, withdraw });
}

/** When the newest line agrees to a hosted agent's trade, that agent does its half at once. */
async function followThrough(tx: Transaction, stored: StoredSession): Promise<StoredSession> {
  const { session } = stored;
  const thread = threadOf(session);
  const line = thread.at(-1);
  const proposer = thread.find(({ id }) => id === line?.re)?.from;
  const seat = session.seats.find((s) => s.handle === proposer && isDriven(s) && !s.isDropped);
  if (!line || !seat || !isBeforePlans(session)) return stored;

  const vault = await readVault(tx.db, stored, seat.handle);
  return reviseOffers(
    tx,
    stored,
    seat.handle,
    completeTrade(sceneOf(session, seat.handle, vault), line) ?? {},
  );
}
