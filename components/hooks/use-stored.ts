import { useSyncExternalStore } from "react";

export type Stored = readonly [value: string | undefined, store: (value?: string) => void];

/** Stands in where a browser refuses storage or has run out of it. */
const unsaved = new Map<string, string | undefined>();

/** Text that this browser keeps: `localStorage` for all tabs, `sessionStorage` for this one. */
export function useStored(
  name: string,
  area: "localStorage" | "sessionStorage" = "localStorage",
): Stored {
  const key = `mycelium:${name}`;

  const read = (): string | undefined => {
    try {
      return unsaved.has(key) ? unsaved.get(key) : (window[area].getItem(key) ?? undefined);
    } catch {
      return undefined;
    }
  };

  const store = (value?: string): void => {
    try {
      if (value === undefined) window[area].removeItem(key);
      else window[area].setItem(key, value);
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
    // The browser tells only the other tabs.
    window.dispatchEvent(new Event("storage"));
  };

  return [useSyncExternalStore(subscribe, read, () => undefined), store];
}

/** What this tab keeps under the names that start so. */
export function listStored(prefix: string): string[] {
  const kept = new Map([...Object.entries<string>(sessionStorage), ...unsaved]);
  return [...kept].flatMap(([key, value]) =>
    key.startsWith(`mycelium:${prefix}`) ? (value ?? []) : [],
  );
}

/** Drops all that this tab keeps for its person and their agent: drafts, seats and codes. */
export function clearTab(): void {
  unsaved.clear();
  sessionStorage.clear();
}

function subscribe(onChange: () => void): () => void {
  window.addEventListener("storage", onChange);
  return () => window.removeEventListener("storage", onChange);
}
