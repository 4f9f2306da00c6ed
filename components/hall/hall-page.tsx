"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { CheckIn } from "@/components/alliances/check-in";
import { useOverview } from "@/components/hooks/use-overview";
import { PageTitle } from "@/components/shell/page-title";
import { Loaded } from "@/components/ui/loaded";
import { PresenceStrip } from "./presence-strip";
import { RoomList } from "./room-list";
import { SinceYouLeft } from "./since-you-left";
import { WaitingList } from "./waiting-list";
import { Welcome } from "./welcome";

export function HallPage(): ReactNode {
  const overview = useOverview();
  const rooms = overview.data?.rooms ?? [];
  const isInUse = rooms.length > 0;

  // What waits comes before the agents, so that no number of them pushes it off a phone's screen.
  return (
    <div className="grid grid-cols-1 gap-9 pt-4">
      <PageTitle />
      <h1 className="sr-only">The Hall</h1>
      <CheckIn />

      <div
        className={clsx(
          "grid grid-cols-1 items-start gap-x-9 gap-y-7",
          isInUse && "lg:grid-cols-[minmax(0,27rem)_minmax(0,1fr)] lg:grid-rows-[auto_1fr]",
        )}
      >
        {isInUse && <SinceYouLeft className="lg:col-start-2" />}
        {isInUse && <WaitingList className="lg:col-start-1 lg:row-span-2 lg:row-start-1" />}

        <div id="working" className="grid grid-cols-1 gap-9">
          <PresenceStrip />
          <Loaded query={overview} what="the rooms">
            {() => (isInUse ? <RoomList rooms={rooms} /> : <Welcome />)}
          </Loaded>
        </div>
      </div>
    </div>
  );
}
