import type { ReactNode } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { useTable } from "@/components/hooks/use-table";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { ErrorNotice } from "@/components/ui/notice";
import { advanceTable, type SessionDetail, type Stage } from "@/lib/modules/sessions/contract";
import { AbortDialog } from "./abort-dialog";
import { AnswerDialog } from "./answer-dialog";
import { AttachDialog } from "./attach-dialog";
import { DropDialog } from "./drop-dialog";
import { JoinDialog } from "./join-dialog";
import { SettleDialog } from "./settle-dialog";

const MOVING_ON: Partial<Record<Stage, string>> = {
  join: "Start now",
  brief: "Move on to offers",
  offers: "Close the offers",
  talk: "End the talk",
};

interface Props {
  readonly session: SessionDetail;
  /** There the side panel seats the viewer and takes their answer. */
  readonly isAtTable?: boolean;
}

/** Each control names this session, so that a late press cannot reach the room's next one. */
export function SessionControls({ session, isAtTable }: Props): ReactNode {
  const { display_name: room, stage, round, participants, seats, pending_replies } = session;
  const [ownHandle] = useOwnHandle();
  const isOwner = useIsOwner();
  const isOnIssues = useTable(room).data?.kind === "issues";
  const advance = useOperation(advanceTable);
  const moveOn = isOwner && participants.length > 1 && MOVING_ON[stage];
  const canAttach =
    isOnIssues && session.issues.length > 0 && (isOwner || participants.includes(ownHandle));
  const awaitedPeople = seats.filter(
    ({ is_person, kind, handle }) =>
      is_person &&
      (isOwner || handle === ownHandle) &&
      kind !== "hosted" &&
      pending_replies.includes(handle) &&
      !(isAtTable && handle === ownHandle),
  );

  return (
    <div
      role="group"
      aria-label="Host’s controls"
      className="flex flex-1 flex-wrap items-center gap-2"
    >
      {isAtTable && isOwner && <span className="eyebrow mr-1 text-faint">Host</span>}
      {isOnIssues &&
        awaitedPeople.map(({ handle }) => (
          <DialogButton
            key={`${round} ${handle}`}
            tone="primary"
            size="small"
            dialog={(close) => <AnswerDialog session={session} handle={handle} onClose={close} />}
          >
            Answer as {handle}
          </DialogButton>
        ))}
      {moveOn && (
        <Button
          tone={stage === "join" ? "primary" : "plain"}
          size="small"
          isBusy={advance.isPending}
          onClick={() => advance.mutate({ room, from: stage })}
        >
          {moveOn}
        </Button>
      )}
      {!isAtTable && isOnIssues && stage === "join" && !participants.includes(ownHandle) && (
        <DialogButton
          size="small"
          dialog={(close) => <JoinDialog session={session} onClose={close} />}
        >
          Take a seat
        </DialogButton>
      )}
      {isAtTable && canAttach && (
        <DialogButton
          size="small"
          dialog={(close) => <AttachDialog session={session} onClose={close} />}
        >
          Add terms or tasks
        </DialogButton>
      )}
      {isOwner && isOnIssues && session.issues.length > 0 && (
        <DialogButton
          size="small"
          dialog={(close) => <SettleDialog session={session} onClose={close} />}
        >
          Settle
        </DialogButton>
      )}
      {isOwner && participants.length + session.waiting_for.length > 0 && (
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
      <ErrorNotice error={advance.error} className="w-full" />
    </div>
  );
}
