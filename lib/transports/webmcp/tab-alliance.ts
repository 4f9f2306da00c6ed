import * as z from "zod";
import {
  type AllianceView,
  endedAlliance,
  listAlliances,
  unknownAlliance,
  unlockPrompt,
} from "@/lib/modules/node/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf } from "@/lib/platform/operations/define";
import { ApiError, type Client } from "@/lib/transports/client/client";

const STORAGE_KEY = "mycelium:alliance";

/** The tab keeps the code and never the prompt, so that a rotated code locks it again. */
const membershipSchema = z.object({ id: z.string(), code: z.string().optional() });

export type Membership = z.infer<typeof membershipSchema>;

type Unlocked = OutputOf<typeof unlockPrompt>;

const listeners = new Set<() => void>();
let membership: Membership | null | undefined;

/** The alliance that this tab has joined. The person and the tab's agent share it. */
export function readMembership(): Membership | null {
  if (membership === undefined) membership = load();
  return membership;
}

export function watchMembership(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Also leaves an alliance that has been removed since the tab joined it. */
export async function fetchAlliances(client: Client): Promise<OutputOf<typeof listAlliances>> {
  const before = readMembership();
  const listed = await client.call(listAlliances, {});
  const isGone = before && !listed.alliances.some(({ id }) => id === before.id);
  if (isGone && readMembership() === before) leave();
  return listed;
}

export async function join(client: Client, id: string): Promise<AllianceView> {
  const { alliances } = await fetchAlliances(client);
  const alliance = alliances.find((each) => each.id === id);
  if (!alliance) {
    throw unknownAlliance(
      id,
      alliances.map((each) => each.id),
    );
  }
  if (!alliance.live) throw endedAlliance(alliance.name);
  if (readMembership()?.id !== id) save({ id });
  return alliance;
}

export function leave(): void {
  save(null);
}

export async function unlock(client: Client, code: string): Promise<Unlocked> {
  const { id } = requireMembership();
  const unlocked = await client.call(unlockPrompt, { alliance: id, code });
  // The tab may have switched while the code was being checked.
  if (readMembership()?.id !== id) throw locked();
  save({ id, code });
  return unlocked;
}

export async function fetchPrompt(client: Client): Promise<string> {
  const asked = requireMembership();
  const { id, code } = asked;
  if (code === undefined) throw locked();
  try {
    const { prompt } = await client.call(unlockPrompt, { alliance: id, code });
    if (readMembership()?.id !== id) throw locked();
    return prompt;
  } catch (error) {
    const isFinal = error instanceof ApiError && [403, 404, 409].includes(error.status);
    if (isFinal && readMembership() === asked) save(error.status === 404 ? null : { id });
    throw error;
  }
}

function requireMembership(): Membership {
  const joined = readMembership();
  if (joined) return joined;
  throw new HallError("conflict", "This tab has joined no alliance. Call join_alliance first.", {
    code: "no_alliance",
  });
}

function locked(): HallError {
  return new HallError(
    "forbidden",
    "The prompt is locked. Call unlock_prompt with the joined alliance's check-in code.",
    { code: "locked" },
  );
}

function load(): Membership | null {
  try {
    return membershipSchema.parse(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? ""));
  } catch {
    return null;
  }
}

function save(next: Membership | null): void {
  membership = next;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(next));
  } catch {
    // Where the browser refuses storage, the membership lasts until a reload.
  }
  for (const listener of listeners) listener();
}
