import { recordMessages } from "@/lib/modules/messages";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { NewLogEntry, Placement } from "@/lib/platform/events";
import { tableChanged, talkChanged } from "../../events";
import type { StoredSession } from "../../store/stored-session";
import { type Sentence, withAddressee } from "../hosted/addressee";
import { awaitedAgents, isAtTable, isHosted } from "../machine/select";
import { tableView } from "../views/table";
import { talkView } from "../views/talk";
import { changeVault, readVault } from "./vault";

/** Each item holds the whole state, so an old one is of no use to a reader who resumes. */
const REPLAYED_FOR_MS = 3_600_000;

/** Puts what changed on the stream. A session of agents that never speak gets no such items. */
export function publishTable(
  tx: Transaction,
  before: StoredSession | undefined,
  stored: StoredSession,
): void {
  const publishChanged = <View>(
    view: (stored: StoredSession) => View,
    toEntry: (fields: View & { room_name: string }, placement: Placement) => NewLogEntry,
  ): void => {
    const body = view(stored);
    if (before && JSON.stringify(view(before)) === JSON.stringify(body)) return;
    const placement = {
      sessionId: stored.id,
      audience: awaitedAgents(stored.session),
      expiresAt: new Date(Date.now() + REPLAYED_FOR_MS),
    };
    tx.publish(toEntry({ room_name: stored.channel.room.name, ...body }, placement));
  };
  if (stored.session.talk) publishChanged(talkView, talkChanged.entry);
  if (isAtTable(stored.session)) publishChanged(tableView, tableChanged.entry);
}

export async function sendAsChat(
  tx: Transaction,
  stored: StoredSession,
  sender: string,
  sentence: Sentence,
): Promise<void> {
  const content = withAddressee(sentence);
  await recordMessages(tx, stored.channel, [{ sender, type: "broadcast", content }]);
}

/** Once the talk is over, a sentence that got no turn goes out as chat, so that none is lost. */
export async function sendUnsaid(tx: Transaction, stored: StoredSession): Promise<void> {
  for (const { handle } of stored.session.seats.filter(isHosted)) {
    const { unsaid } = await readVault(tx.db, stored, handle);
    if (unsaid.length === 0) continue;
    for (const sentence of unsaid) await sendAsChat(tx, stored, handle, sentence);
    await changeVault(tx.db, stored, handle, () => ({ unsaid: [] }));
  }
}
