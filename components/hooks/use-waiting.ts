import type { WaitingItem } from "@/lib/modules/overview/contract";
import { useOverview } from "./use-overview";
import { useStored } from "./use-stored";

const MOST_REMEMBERED = 500;

interface Waiting {
  /** Undefined until the Hall has answered. */
  readonly items: readonly WaitingItem[] | undefined;
  /** Includes those that the overview left out. */
  readonly count: number;
  readonly dismiss: (id: string) => void;
}

/** What waits for the person, less what they have dismissed in this browser. */
export function useWaiting(): Waiting {
  const overview = useOverview().data;
  const [stored, store] = useStored("dismissed");
  const dismissed = stored?.split(" ") ?? [];
  const items = overview?.waiting.filter(({ id }) => !dismissed.includes(id));

  return {
    items,
    count: (items?.length ?? 0) + (overview?.more_waiting ?? 0),
    dismiss: (id) => store([id, ...dismissed].slice(0, MOST_REMEMBERED).join(" ")),
  };
}
