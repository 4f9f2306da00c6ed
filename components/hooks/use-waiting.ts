import type { WaitingItem } from "@/lib/modules/overview/contract";
import { useOverview } from "./use-overview";
import { useStored } from "./use-stored";

interface Waiting {
  /** Undefined until the Hall has answered. */
  readonly items: readonly WaitingItem[] | undefined;
  /** Includes those that the overview left out. */
  readonly count: number;
}

/** What waits for the person. */
export function useWaiting(): Waiting {
  const overview = useOverview().data;
  // Version 0.1 kept what had been dismissed in the browser.
  const [dismissed = ""] = useStored("dismissed");
  const items = overview?.waiting.filter(({ id }) => !dismissed.split(" ").includes(id));

  return { items, count: (items?.length ?? 0) + (overview?.more_waiting ?? 0) };
}
