import ipaddr from "ipaddr.js";
import { RateLimiterMemory, RateLimiterPrisma } from "rate-limiter-flexible";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Grant } from "@/lib/platform/operations/grant";
import type { AccessContext } from "./service";

export const MOST_OPEN_CALLS = 100;

const OPEN_CALLS_RETRY_MS = 5000;
const PASS_S = 7 * 24 * 60 * 60;

/**
 * Keeps one token, or one guest, from taking the server from the rest. Each server counts for
 * itself, which costs no query. The owner is not counted, and so can always revoke a token.
 */
export class CallLimits {
  private readonly calls = new RateLimiterMemory({ points: 0, duration: 60 });
  private readonly openCalls = new Map<string, number>();

  constructor(private readonly context: AccessContext) {}

  async count(grant: Grant): Promise<void> {
    const key = keyOf(grant);
    const most = this.context.settings.auth.calls_per_minute;
    if (key === undefined || most === 0) return;
    const { consumedPoints, msBeforeNext } = await this.calls.penalty(key);
    if (consumedPoints <= most) return;
    throw tooFast(`You have made ${most} calls within a minute.`, "rate_limited", msBeforeNext);
  }

  /** Counts a request as open until `signal` fires, which bounds streams and long polls. */
  hold(grant: Grant, signal: AbortSignal): void {
    const key = keyOf(grant);
    if (key === undefined || signal.aborted) return;
    const open = this.openCalls.get(key) ?? 0;
    if (open >= MOST_OPEN_CALLS) {
      const cause = `You have ${MOST_OPEN_CALLS} calls and streams open at once. Close some.`;
      throw tooFast(cause, "too_many_open", OPEN_CALLS_RETRY_MS);
    }
    this.openCalls.set(key, open + 1);
    signal.addEventListener("abort", () => this.letGo(key), { once: true });
  }

  private letGo(key: string): void {
    const open = (this.openCalls.get(key) ?? 0) - 1;
    if (open > 0) this.openCalls.set(key, open);
    else this.openCalls.delete(key);
  }
}

function keyOf({ role, tokenId, seats }: Grant): string | undefined {
  if (role === "member") return tokenId;
  const first = seats?.at(-1);
  return role === "guest" ? `${first?.sessionId} ${first?.handle}` : undefined;
}

export interface TryLimit {
  /** What is guessed at, as the refusal names it: `invite code`. Each has a count of its own. */
  readonly secret: string;
  readonly wrongTries: number;
  readonly windowS: number;
  /**
   * For a secret that many share, and that is too long to be guessed: a name for its present value.
   * A network that has given that value is let in with it, however many wrong tries others there make.
   */
  readonly sharedValue?: string;
}

/**
 * Runs `check`, which resolves to undefined for a wrong guess, unless the caller's network has
 * used up its wrong guesses: then even a right one gets 429, but see `sharedValue`. The count is in the database, so it
 * holds across restarts and servers. Call it outside a transaction, and keep `check` short.
 */
export function limitTries<Found>(
  context: AccessContext,
  { secret, wrongTries, windowS, sharedValue }: TryLimit,
  { address }: Pick<Caller, "address">,
  check: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const network = networkOf(address);
  const limiter = new RateLimiterPrisma({
    storeClient: context.db.prisma,
    tableName: "wrongTries",
    keyPrefix: secret,
    points: wrongTries,
    duration: windowS,
    clearExpiredByTimeout: false,
  });

  // One at a time, or guesses sent together would all be checked before the first was counted.
  return context.db.withLock(`tries:${secret}:${network}`, async () => {
    const used = await limiter.get(network);
    const isSpent = used !== null && used.consumedPoints >= wrongTries;
    const pass = sharedValue && `${network} ${sharedValue}`;
    const hasPassed = pass && (await limiter.get(pass)) !== null;

    const found = !isSpent || hasPassed ? await check() : undefined;
    if (found === undefined && isSpent) {
      const cause = `A wrong ${secret} has come from your address too often.`;
      throw tooFast(cause, "too_many_tries", used.msBeforeNext);
    }

    if (found === undefined) await limiter.penalty(network);
    else if (pass && !hasPassed) await limiter.set(pass, 0, PASS_S);
    return found;
  });
}

/** What one stranger is taken to hold: an IPv4 address, or the /64 that an IPv6 line is given. */
function networkOf(address: string | undefined): string {
  if (address === undefined || !ipaddr.isValid(address)) return "unknown";
  const parsed = ipaddr.process(address);
  if (!(parsed instanceof ipaddr.IPv6)) return parsed.toString();
  return `${new ipaddr.IPv6([...parsed.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`;
}

/** A 429. Over HTTP, `retry_after_s` also goes out as `Retry-After`. */
function tooFast(cause: string, code: string, waitMs: number): HallError {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const wait = seconds > 90 ? `${Math.ceil(seconds / 60)} min` : `${seconds} s`;
  return new HallError("too_fast", `${cause} Try again in ${wait}.`, {
    code,
    retry_after_s: seconds,
  });
}
