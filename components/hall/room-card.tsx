import type { ReactNode } from "react";
import { describeProgress, standingOf, topicOf } from "@/components/session/describe-session";
import { Badge } from "@/components/ui/badge";
import { roomHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { SporePrint } from "@/components/ui/spore-print";
import { Ago } from "@/components/ui/time";
import { countOf } from "@/components/ui/wording";
import type { RoomCard as Card } from "@/lib/modules/overview/contract";
import type { SessionSummary } from "@/lib/modules/sessions/contract";
import { isDemoRoom } from "@/lib/transports/demo/demo-room";

export function RoomCard({ room }: { room: Card }): ReactNode {
  const tasks = room.open_tasks + room.done_tasks;
  return (
    <li className="card relative flex flex-col overflow-hidden transition-colors hover:border-edge">
      <div className="flex flex-1 gap-4 p-5">
        <div className="flex min-w-0 flex-1 flex-col gap-1.5">
          <p className="flex items-center gap-2 text-faint empty:hidden">
            {room.title && <span className="truncate font-mono text-[0.72rem]">{room.name}</span>}
            {isDemoRoom(room) && <Badge>Demo</Badge>}
          </p>
          <h3 className="display line-clamp-3 pb-1 text-[1.85rem]">
            <Link
              href={roomHref(room.name)}
              className="outline-none after:absolute after:inset-0 after:rounded-2xl after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
            >
              {room.title ?? room.name}
            </Link>
          </h3>
          {room.description && <p className="line-clamp-2 text-sm text-soft">{room.description}</p>}
          <p className="mt-auto flex flex-wrap items-center gap-x-2 gap-y-1.5 pt-2 text-xs text-faint">
            {room.open_concerns > 0 && (
              <Badge tone="amber">{countOf(room.open_concerns, "open concern")}</Badge>
            )}
            {room.open_actions > 0 && <Badge>{countOf(room.open_actions, "action")}</Badge>}
            <span>
              {countOf(room.memories, "memory", "memories")} · <Ago time={room.active_at} />
            </span>
          </p>
        </div>
        <div className="grid shrink-0 content-start justify-items-center gap-1.5">
          <SporePrint
            name={room.name}
            share={tasks && room.done_tasks / tasks}
            className="size-22"
          />
          <p className="text-xs text-faint tabular-nums">
            {tasks === 0 ? "No tasks" : `${room.done_tasks} of ${tasks} done`}
          </p>
        </div>
      </div>
      {room.session && <SessionLine session={room.session} />}
    </li>
  );
}

function SessionLine({ session }: { session: SessionSummary }): ReactNode {
  const { label, tone } = standingOf(session);
  return (
    <p className="flex items-center gap-2 border-t border-line bg-paper/50 px-5 py-2.5 text-xs text-soft">
      {session.active ? (
        <Badge tone="accent">
          <span className="size-1.5 rounded-full bg-accent" /> Live
        </Badge>
      ) : (
        <Badge tone={tone}>{label}</Badge>
      )}
      <span className="truncate">{topicOf(session)}</span>
      {session.active && (
        <span className="ml-auto whitespace-nowrap text-faint">{describeProgress(session)}</span>
      )}
    </p>
  );
}
