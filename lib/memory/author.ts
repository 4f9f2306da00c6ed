import type { Caller } from "@/lib/operations/caller";

/** The author of whatever did not come through the Hall. */
export const BY_HAND = "filesystem";

export function authorOf(input: { handle?: string | null }, caller: Caller): string {
  return input.handle ?? caller.handle ?? "anonymous";
}
