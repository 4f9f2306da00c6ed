import { RateLimiterMemory } from "rate-limiter-flexible";
import type { Hall } from "@/lib/runtime/hall";
import type { Grant } from "./grant";
import { tooFast } from "./too-fast";

export const MOST_OPEN_CALLS = 100;

const OPEN_CALLS_RETRY_MS = 5000;

/**
 * Keeps one token, or one guest, from taking the server from the rest. Each server counts for
 * itself, which costs no query. The owner is not counted, and so can always revoke a token.
 */
export class CallLimits {
  private readonly calls = new RateLimiterMemory({ points: 0, duration: 60 });
  private readonly openCalls = new Map<string, number>();

  constructor(private readonly hall: Hall) {}

  async count(grant: Grant): Promise<void> {
    const key = keyOf(grant);
    const most = this.hall.settings.auth.calls_per_minute;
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
