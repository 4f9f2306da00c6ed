import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { endLandingTurn, takeLandingTurn, TURN_TTL_MS } from "@/lib/modules/presence/contract";
import { listOf } from "@/lib/platform/text/list-of";
import { addressOf, orFailure, type Site } from "./site";

interface TurnOptions {
  readonly handle: string;
  readonly signal: AbortSignal;
  readonly onStep: (step: string) => void;
}

/**
 * Runs `work` in the project's turn to land. The turn lapses unless it is renewed, so a process
 * that is killed frees it. `confirm` waits for it again if it has been lost, as in a sleep.
 */
export async function inLandingTurn<T>(
  site: Site,
  { handle, signal, onStep }: TurnOptions,
  work: (confirm: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const ticket = { id: randomUUID(), agent_id: handle, ...addressOf(site) };

  const wait = async (): Promise<void> => {
    for (let waitingFor = "", timeoutS = 0; ; timeoutS = 2) {
      const { ahead } = await site.hall.call(
        takeLandingTurn,
        { ...ticket, timeout_s: timeoutS },
        { signal },
      );
      if (ahead.length === 0) return;
      if (!waitingFor) onStep(`Waiting for ${(waitingFor = listOf(ahead))} to land.`);
    }
  };

  const over = new AbortController();
  const renew = async (): Promise<void> => {
    while (await sleep(TURN_TTL_MS / 4, true, { signal: over.signal }).catch(() => false)) {
      await orFailure((limit) => site.hall.call(takeLandingTurn, ticket, { signal: limit }));
    }
  };

  const renewing = renew();
  try {
    await wait();
    return await work(wait);
  } finally {
    over.abort();
    await renewing;
    await orFailure((limit) =>
      site.hall.call(endLandingTurn, { id: ticket.id }, { signal: limit }),
    );
  }
}
