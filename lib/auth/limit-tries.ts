import { RateLimiterPrisma } from "rate-limiter-flexible";
import type { Caller } from "@/lib/operations/caller";
import type { Hall } from "@/lib/runtime/hall";
import { networkOf } from "./network-of";
import { tooFast } from "./too-fast";

export interface TryLimit {
  /** What is guessed at, as the refusal names it: `invite code`. Each has a count of its own. */
  readonly secret: string;
  readonly wrongTries: number;
  readonly windowS: number;
}

/**
 * Runs `check`, which resolves to undefined for a wrong guess, unless the caller's network has
 * used up its wrong guesses: then even a right one gets 429. The count is in the database, so it
 * holds across restarts and servers. Call it outside a transaction, and keep `check` short.
 */
export function limitTries<Found>(
  hall: Hall,
  { secret, wrongTries, windowS }: TryLimit,
  { address }: Pick<Caller, "address">,
  check: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const network = networkOf(address);
  const limiter = new RateLimiterPrisma({
    storeClient: hall.db.prisma,
    tableName: "wrongTries",
    keyPrefix: secret,
    points: wrongTries,
    duration: windowS,
    clearExpiredByTimeout: false,
  });

  // One at a time, or guesses sent together would all be checked before the first was counted.
  return hall.db.withLock(`tries:${secret}:${network}`, async () => {
    const used = await limiter.get(network);
    if (used && used.consumedPoints >= wrongTries) {
      const cause = `A wrong ${secret} has come from your address too often.`;
      throw tooFast(cause, "too_many_tries", used.msBeforeNext);
    }
    const found = await check();
    if (found === undefined) await limiter.penalty(network);
    return found;
  });
}
