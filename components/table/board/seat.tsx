import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Avatar } from "@/components/ui/avatar";
import type { Place } from "./arrangements";
import { styleOf } from "./box";
import type { SeatStatus } from "./describe-seat";

const TONES: Record<SeatStatus["tone"], string> = {
  plain: "border-edge bg-card text-faint",
  done: "border-accent bg-card text-accent",
  awaited: "border-edge bg-card text-faint italic ring-4 ring-edge/30",
  absent: "border-dashed border-edge bg-paper text-faint",
};

const OWN_TURN = "border-amber-line bg-amber-wash text-amber ring-4 ring-amber-line/35";

interface Props {
  readonly handle: string;
  readonly status: SeatStatus;
  readonly place: Place;
  readonly isOwn: boolean;
}

export function Seat({ handle, status, place, isOwn }: Props): ReactNode {
  const isUpright = place.side === "left" || place.side === "right";
  return (
    <div
      data-seat={handle}
      title={handle}
      style={styleOf(place.seat)}
      className={clsx(
        "absolute flex items-center border shadow-sm transition-colors",
        isUpright ? "flex-col justify-center rounded-2xl px-1" : "gap-2 rounded-full pr-3 pl-1.5",
        isOwn && status.tone === "awaited" ? OWN_TURN : TONES[status.tone],
      )}
    >
      <span
        className={clsx("relative flex not-italic", isOwn && "rounded-full ring-2 ring-accent")}
      >
        <Avatar handle={handle} size={isUpright ? "normal" : "large"} />
        {status.tone === "done" && (
          <Check className="absolute -right-1 -bottom-0.5 size-3.5! animate-arrive rounded-full bg-accent stroke-3! p-0.5 text-on-accent" />
        )}
      </span>
      <p className={clsx("max-w-full min-w-0 text-xs leading-4", isUpright && "text-center")}>
        <span
          className={clsx(
            "block truncate font-semibold text-ink not-italic",
            !isUpright && "text-sm",
          )}
        >
          {handle}
        </span>
        <span className="block truncate">
          {isOwn && handle.toLowerCase() !== "you" && (
            <span className={clsx(isUpright && "sr-only")}>you · </span>
          )}
          {status.text}
        </span>
      </p>
    </div>
  );
}
