import { type ReactNode, useState } from "react";
import { useIsGuestIn } from "@/components/hooks/use-login";
import { useViewer } from "@/components/hooks/use-viewer";
import { Notice } from "@/components/ui/notice";
import { Board } from "./board/board";
import { Caption } from "./caption";
import { HostBar } from "./host-bar";
import { LinkedSessions } from "./linked-sessions";
import { NextWork } from "./next-work";
import { InviteCard } from "./panel/invite-card";
import { OwnSeat } from "./panel/own-seat";
import { PrivateFeed } from "./panel/private-feed";
import { TalkCard } from "./panel/talk-card";
import { PlanList } from "./plan-list";
import { listSteps } from "./replay/list-steps";
import { ReplayBar } from "./replay/replay-bar";
import { rewind } from "./replay/rewind";
import type { Sitting } from "./sitting";

/** On a phone, what is asked of the viewer comes before the board, and the rest of their side after. */
export function Table({ sitting }: { sitting: Sitting }): ReactNode {
  const { session, table } = sitting;
  const viewer = useViewer(session);
  const isGuest = useIsGuestIn(session.parent_room_name);
  const [step, setStep] = useState(Infinity);

  const isOver = table.stage === "done";
  const steps = isOver ? listSteps(sitting) : [];
  const replayed = step < steps.length ? steps.slice(0, step) : undefined;
  const shown = replayed ? rewind(sitting, replayed) : sitting;

  return (
    <div className="grid grid-cols-1 items-start gap-x-7 gap-y-5 lg:grid-cols-[minmax(0,1fr)_23rem]">
      <div className="grid grid-cols-1 gap-7">
        <section aria-label="The Table">
          <LinkedSessions table={table} />
          <Caption sitting={shown} step={replayed?.at(-1)?.sentence} />
          {isOver && (
            <ReplayBar
              step={replayed?.length ?? steps.length}
              total={steps.length}
              onStep={setStep}
            />
          )}
          <div className="my-5">
            <Board sitting={shown} ownSeat={viewer.handle} />
          </div>
          <div className="flex justify-end border-t border-line pt-3 empty:hidden">
            <HostBar sitting={sitting} isInvited={Boolean(viewer.me ?? viewer.dropped)} />
          </div>
        </section>
        {shown.table.plans.length > 0 && (
          <PlanList table={shown.table} viewer={viewer} isLive={!isOver} />
        )}
      </div>
      <div className="grid grid-cols-1 gap-4 max-lg:contents">
        {viewer.handle && (
          <div className="max-lg:-order-1">
            <OwnSeat sitting={sitting} handle={viewer.handle} me={viewer.me} />
          </div>
        )}
        {viewer.dropped && (
          <Notice role="status" className="max-lg:-order-1">
            The host has dropped your seat, {viewer.dropped}. Nothing here binds you, and you can
            still watch.
          </Notice>
        )}
        {table.stage === "join" && !isGuest && (
          <InviteCard session={session} isSeated={viewer.handle !== undefined} />
        )}
        {table.agreed_plan && !isGuest && <NextWork room={session.parent_room_name} />}
        <TalkCard sitting={shown} viewer={viewer} isReplay={replayed !== undefined} />
        {viewer.me && <PrivateFeed feed={viewer.me.feed} />}
      </div>
    </div>
  );
}
