import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { getOwnSeat, type Me, type SessionDetail } from "@/lib/modules/sessions/contract";
import { useMe } from "./use-me";
import { useOwnHandle } from "./use-own-handle";
import { useStored } from "./use-stored";

export interface Viewer {
  /** The seat that they hold, if any. */
  readonly handle?: string;
  /** Only a seat that was taken by invite has a cookie, and with it a private side. */
  readonly me?: Me;
  /** The name of a seat that they held until the host dropped it. */
  readonly dropped?: string;
}

export function useViewer({ display_name: room, id, seats }: SessionDetail): Viewer {
  const [ownHandle] = useOwnHandle();
  const invited = useQuery(operationQuery(getOwnSeat, { room })).data?.handle;
  const me = useMe(room, Boolean(invited)).data;
  const seat = seats.find(({ handle, is_person, kind }) =>
    invited ? handle === invited : is_person && kind !== "hosted" && handle === ownHandle,
  );
  // A seat that is dropped before the start leaves no trace in the Hall.
  const [held, keepHeld] = useStored(`seat:${id}`, "sessionStorage");
  useEffect(() => {
    if (seat && seat.handle !== held) keepHeld(seat.handle);
  });

  if (seat) return seat.dropped ? { dropped: seat.handle } : { handle: seat.handle, me };
  return { dropped: seats.some(({ handle }) => handle === held) ? undefined : held };
}
