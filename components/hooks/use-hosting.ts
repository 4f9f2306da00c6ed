import { useStored } from "./use-stored";

/** Whether this browser has acted as a room's host. It decides what is shown, not what is allowed. */
export function useHosting(room: string): readonly [isHosting: boolean, beginHosting: () => void] {
  const [stored, store] = useStored(`hosting:${room}`);
  return [stored !== undefined, () => store("yes")];
}
