import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { ErrorNotice } from "@/components/ui/notice";
import { startNegotiation } from "@/lib/negotiation/operations";
import type { SessionDetail } from "@/lib/negotiation/schemas/session";
import { AbortDialog } from "./abort-dialog";
import { AnswerDialog } from "./answer-dialog";
import { DropDialog } from "./drop-dialog";
import { JoinDialog } from "./join-dialog";
import { SettleDialog } from "./settle-dialog";

/** Each control names this session, so that a late press cannot reach the room's next one. */
export function SessionControls({ session }: { session: SessionDetail }): ReactNode {
  const { round, participants, seats, pending_replies, issues } = session;
  const [ownHandle] = useOwnHandle();
  const start = useOperation(startNegotiation);
  const awaitedPeople = seats.filter(
    (seat) => seat.is_person && pending_replies.includes(seat.handle),
  );

  return (
    <div className="flex flex-wrap items-center gap-2">
      {awaitedPeople.map(({ handle }) => (
        <DialogButton
          key={`${round} ${handle}`}
          tone="primary"
          size="small"
          dialog={(close) => <AnswerDialog session={session} handle={handle} onClose={close} />}
        >
          Answer as {handle}
        </DialogButton>
      ))}
      {round === 0 && participants.length > 1 && (
        <Button
          tone="primary"
          size="small"
          isBusy={start.isPending}
          onClick={() => start.mutate({ room: session.display_name })}
        >
          Start now
        </Button>
      )}
      {round === 0 && !participants.includes(ownHandle) && (
        <DialogButton
          size="small"
          dialog={(close) => <JoinDialog session={session} onClose={close} />}
        >
          Take a seat
        </DialogButton>
      )}
      {issues.length > 0 && (
        <DialogButton
          size="small"
          dialog={(close) => <SettleDialog session={session} onClose={close} />}
        >
          Settle
        </DialogButton>
      )}
      {participants.length + session.waiting_for.length > 0 && (
        <DialogButton
          size="small"
          dialog={(close) => <DropDialog session={session} onClose={close} />}
        >
          Drop a seat
        </DialogButton>
      )}
      <DialogButton
        tone="quiet"
        size="small"
        className="ml-auto"
        dialog={(close) => <AbortDialog session={session} onClose={close} />}
      >
        Abort
      </DialogButton>
      <ErrorNotice error={start.error} className="w-full" />
    </div>
  );
}
