import { useStored } from "./use-stored";

/** The name that the person signs with in this browser. */
export function useOwnHandle(): readonly [handle: string, rename: (handle: string) => void] {
  const [handle = "owner", rename] = useStored("handle");
  return [handle, rename];
}
