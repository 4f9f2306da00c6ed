import { FileText, MessageSquare, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import { SuccessorBadge } from "@/components/memory/memory-row";
import { channelHref, memoryHref, messageHref, taskHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Ago } from "@/components/ui/time";
import { nameOf } from "@/lib/modules/memory/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import type { Found } from "@/lib/modules/search/contract";
import { Passage } from "./passage";

const ICONS = { note: FileText, message: MessageSquare, task: SquareCheck };

export function FoundRow({ found, onOpen }: { found: Found; onOpen: () => void }): ReactNode {
  const { kind, id, title, by, at, state, room_name } = found;
  const Icon = ICONS[kind];
  const heading = {
    note: title ?? nameOf(id),
    message: `Message from ${by}`,
    task: `Task, ${[state, by].filter(Boolean).join(" by ")}`,
  }[kind];

  return (
    <li>
      <Link
        href={hrefOf(found)}
        onClick={onOpen}
        className="flex gap-3 rounded-xl px-3 py-2.5 -outline-offset-2 hover:bg-sunken focus:bg-sunken"
      >
        <Icon className="mt-0.5 text-faint" />
        <div className="min-w-0 flex-1">
          <span className="font-semibold">{heading}</span>
          <SuccessorBadge {...found} />
          <div className="line-clamp-2">
            <Passage {...found} />
          </div>
          <p className="mt-1 text-xs text-soft">
            {[roomNameOf(room_name), kind !== "message" && id].filter(Boolean).join(" · ")}
            {at && (
              <>
                {" · "}
                <Ago time={at} />
              </>
            )}
          </p>
        </div>
      </Link>
    </li>
  );
}

function hrefOf({ kind, id, room_name: room }: Found): string {
  if (kind === "note") return memoryHref(room, id);
  if (kind === "task") return taskHref(room, id);
  return room === roomNameOf(room) ? messageHref(room, id) : channelHref(room);
}
