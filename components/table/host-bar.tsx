import type { ReactNode } from "react";
import { useHosting } from "@/components/hooks/use-hosting";
import { useIsGuestIn, useIsOwner } from "@/components/hooks/use-login";
import { SessionControls } from "@/components/session/controls/session-controls";
import { Button } from "@/components/ui/button";
import { CloseTableButton } from "./close-table";
import type { Sitting } from "./sitting";

/** Someone who came by invite has to ask for these, so that a stray tap ends nothing. */
export function HostBar({
  sitting,
  isInvited,
}: {
  sitting: Sitting;
  isInvited: boolean;
}): ReactNode {
  const { session, table } = sitting;
  const [isHosting, beginHosting] = useHosting(session.parent_room_name);
  const [isOwner, isGuest] = [useIsOwner(), useIsGuestIn(session.parent_room_name)];
  const isOver = table.stage === "done";
  const hasVaults = !table.closed && table.seats.some(({ kind }) => kind === "hosted");

  if (isGuest || (isOver && !(hasVaults && isOwner))) return null;
  if (isInvited && !isHosting) {
    return (
      <Button tone="quiet" size="small" onClick={beginHosting}>
        I am the host
      </Button>
    );
  }
  return isOver ? (
    <CloseTableButton room={table.session} />
  ) : (
    <SessionControls session={session} isAtTable />
  );
}
