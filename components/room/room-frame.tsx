"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { isRefusal } from "@/components/data/client";
import { useIsGuestIn, useIsOwner } from "@/components/hooks/use-login";
import { usePlace } from "@/components/hooks/use-place";
import { useRoom } from "@/components/hooks/use-room";
import { DeadEnd } from "@/components/shell/dead-end";
import { Badge } from "@/components/ui/badge";
import { graphHref, memoryHref, planHref, roomHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { isDemoRoom } from "@/lib/transports/demo/demo-room";
import { DeleteRoomButton } from "./delete-room";

/** What every page of a room has around it. */
export function RoomFrame({ children }: { children: ReactNode }): ReactNode {
  const { room, sessionId } = usePlace();
  const isAtTableByInvite = useIsGuestIn(room) && sessionId !== "";
  if (isAtTableByInvite) return <div className="pt-2">{children}</div>;
  return <FullFrame room={room}>{children}</FullFrame>;
}

function FullFrame({ room, children }: { room: string; children: ReactNode }): ReactNode {
  const query = useRoom(room);
  const isOwner = useIsOwner();
  const part = usePathname().split("/")[3];

  if (isRefusal(query.error, 403)) {
    return <DeadEnd title="Not your room">{query.error.message}</DeadEnd>;
  }
  if (isRefusal(query.error, 404) || isRefusal(query.error, 422)) {
    return (
      <DeadEnd title="No such room">
        There is no room called “{room}”. If it was deleted, its folder is in the Hall’s trash.
      </DeadEnd>
    );
  }

  return (
    <>
      <nav
        aria-label="Room"
        className="mb-7 flex items-center gap-x-3 border-b border-line text-sm sm:gap-x-5"
      >
        <p className="flex min-w-0 items-center gap-2 text-faint">
          <Link href="/" className="shrink-0 py-2 hover:text-ink">
            Hall
          </Link>
          /<span className="truncate font-mono text-xs text-ink">{room}</span>
          {query.data && isDemoRoom(query.data) && <Badge>Demo</Badge>}
        </p>
        <Tab href={roomHref(room)} isCurrent={!part}>
          Room
        </Tab>
        <Tab href={planHref(room)} isCurrent={part === "plan"}>
          Plan
        </Tab>
        <Tab href={memoryHref(room)} isCurrent={part === "memory"}>
          Memory
        </Tab>
        <Tab href={graphHref(room)} isCurrent={part === "graph"}>
          Graph
        </Tab>
        {isOwner && <DeleteRoomButton room={room} />}
      </nav>
      <Loaded query={query} what="the room">
        {({ id }) => <div key={id}>{children}</div>}
      </Loaded>
    </>
  );
}

function Tab({
  href,
  isCurrent,
  children,
}: {
  href: string;
  isCurrent: boolean;
  children: string;
}): ReactNode {
  return (
    <Link
      href={href}
      aria-current={isCurrent ? "page" : undefined}
      className={clsx(
        "-mb-px shrink-0 border-b-2 py-2.5 font-medium",
        isCurrent ? "border-accent" : "border-transparent text-faint hover:text-ink",
      )}
    >
      {children}
    </Link>
  );
}
