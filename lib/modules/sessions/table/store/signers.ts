import { newSecret } from "@/lib/platform/crypto/secrets";
import type { Queries } from "@/lib/platform/db/database";
import type { StoredSession } from "../../store/stored-session";
import { talkOf } from "../machine/select";
import type { ChainedLine, Receipt } from "../schemas/signed";
import { deriveKeyPair, type KeyPair } from "../signing/keys";
import { signReceipt } from "../signing/transcript";
import { tableIdOf } from "./linked-sessions";

const ONLY_ROW = { id: 1 };

export interface SignedLines {
  readonly lines: ChainedLine[];
  readonly receipt: Receipt;
}

/** Made on first use. Two servers that race for it both end up with the winner's. */
async function readSecret(db: Queries): Promise<string> {
  const row = await db.signingSecret.findUnique({ where: ONLY_ROW });
  if (row) return row.secret;
  const data = { ...ONLY_ROW, secret: newSecret(32) };
  await db.signingSecret.createMany({ data, skipDuplicates: true });
  return readSecret(db);
}

/** The key that the Hall holds for a seat that brought none. It lasts through linked sessions. */
export async function heldKeyPair(
  db: Queries,
  stored: StoredSession,
  handle: string,
): Promise<KeyPair> {
  return deriveKeyPair(await readSecret(db), `seat ${tableIdOf(stored)} ${handle}`);
}

export async function signedLinesOf(db: Queries, stored: StoredSession): Promise<SignedLines> {
  const talk = talkOf(stored.session);
  const lines = talk.lines.map((line) => line.signed);
  const about = { session: stored.channel.name, session_id: stored.id, keys: [...talk.keys] };
  const host = deriveKeyPair(await readSecret(db), "host");
  return { lines, receipt: await signReceipt(about, lines, host) };
}
