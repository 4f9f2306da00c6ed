import clsx from "clsx";
import {
  Armchair,
  ArrowLeftRight,
  BadgeCheck,
  Check,
  CircleDot,
  DoorOpen,
  type LucideIcon,
  MessageCircle,
  Square,
  SquareCheck,
  TriangleAlert,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Narration } from "@/components/room/activity/narrate";
import { LongText } from "@/components/ui/long-text";
import { Offer } from "./offer";

const MARKS: Record<Narration["mark"], { Icon: LucideIcon; colour: string }> = {
  accept: { Icon: Check, colour: "text-accent" },
  reject: { Icon: X, colour: "text-soft" },
  counter_offer: { Icon: ArrowLeftRight, colour: "text-soft" },
  walk_away: { Icon: DoorOpen, colour: "text-amber" },
  join: { Icon: Armchair, colour: "text-faint" },
  line: { Icon: MessageCircle, colour: "text-soft" },
  task: { Icon: Square, colour: "text-faint" },
  ticked: { Icon: SquareCheck, colour: "text-accent" },
  step: { Icon: CircleDot, colour: "text-faint" },
  settled: { Icon: BadgeCheck, colour: "text-accent" },
  doubtful: { Icon: TriangleAlert, colour: "text-amber" },
};

export function Mark({ mark }: { mark: Narration["mark"] }): ReactNode {
  const { Icon, colour } = MARKS[mark];
  return <Icon className={colour} />;
}

interface Props {
  readonly narration: Narration;
  readonly isWeighty?: boolean;
  /** Shown at the end of the first line. */
  readonly children?: ReactNode;
}

export function Narrated({ narration, isWeighty, children }: Props): ReactNode {
  const { mark, sentence, offer, quote } = narration;
  return (
    <div className="flex items-start gap-3 text-sm leading-6">
      <span className="grid h-6 w-7 shrink-0 place-items-center">
        <Mark mark={mark} />
      </span>
      <div className="min-w-0 flex-1">
        {children && <span className="float-right ml-3">{children}</span>}
        <p className={isWeighty ? "font-semibold" : "text-soft"}>
          <span className={clsx("mr-1", isWeighty && "block")}>{sentence}</span>{" "}
          {offer && <Offer offer={offer} />}
        </p>
        {quote && (
          <div className="my-1 border-l-2 border-line pl-3">
            <LongText text={quote} limit={320} />
          </div>
        )}
      </div>
    </div>
  );
}
