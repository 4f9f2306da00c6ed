"use client";

import type { ReactNode } from "react";
import { CheckIn } from "@/components/alliances/check-in";
import { useOverview } from "@/components/hooks/use-overview";
import { PageTitle } from "@/components/shell/page-title";
import { Loaded } from "@/components/ui/loaded";
import { PresenceStrip } from "./presence-strip";
import { RoomList } from "./room-list";
import { WaitingList } from "./waiting-list";
import { Welcome } from "./welcome";

export function HallPage(): ReactNode {
  const overview = useOverview();
  return (
    <div className="grid grid-cols-1 gap-9 pt-4">
      <PageTitle />
      <h1 className="sr-only">The Hall</h1>
      <CheckIn />
      <PresenceStrip />
      <Loaded query={overview} what="the rooms">
        {({ rooms }) =>
          rooms.length === 0 ? (
            <Welcome />
          ) : (
            <div className="grid grid-cols-1 items-start gap-9 lg:grid-cols-[minmax(0,25rem)_minmax(0,1fr)]">
              <WaitingList />
              <RoomList rooms={rooms} />
            </div>
          )
        }
      </Loaded>
    </div>
  );
}
