import { useLogin } from "./use-login";
import { useStored } from "./use-stored";

/** The name that the person signs with in this browser. A member's token fixes it. */
export function useOwnHandle(): readonly [handle: string, rename: (handle: string) => void] {
  const [handle = "owner", rename] = useStored("handle");
  return [useLogin()?.handle ?? handle, rename];
}
