import { useQuery } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getOwnSeat, type Me, type SessionDetail } from "@/lib/modules/sessions/contract";
import { useMe } from "./use-me";
import { useOwnHandle } from "./use-own-handle";

export interface Viewer {
  /** The seat that they hold, if any. */
  readonly handle?: string;
  /** Only a seat that was taken by invite has a cookie, and with it a private side. */
  readonly me?: Me;
}

export function useViewer({ display_name: room, seats }: SessionDetail): Viewer {
  const [ownHandle] = useOwnHandle();
  const invited = useQuery(operationQuery(getOwnSeat, { room })).data?.handle;
  const me = useMe(room, Boolean(invited)).data;
  const seat = seats.find(({ handle, is_person, kind }) =>
    invited ? handle === invited : is_person && kind !== "hosted" && handle === ownHandle,
  );
  return seat && !seat.dropped ? { handle: seat.handle, me } : {};
}
