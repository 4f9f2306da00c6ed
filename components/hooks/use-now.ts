import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();
let clock: ReturnType<typeof setInterval> | undefined;

/** Something worked out from the time. Its component renders again only when the answer changes. */
export function useFromNow<Value extends string | number | boolean>(
  derive: (now: number) => Value,
): Value {
  const read = (): Value => derive(Math.ceil(Date.now() / 1000) * 1000);
  return useSyncExternalStore(subscribe, read, read);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  clock ??= setInterval(() => listeners.forEach((each) => each()), 500);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(clock);
    clock = undefined;
  };
}
