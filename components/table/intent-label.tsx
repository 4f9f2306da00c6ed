import clsx from "clsx";
import {
  ArrowLeftRight,
  Check,
  CircleHelp,
  CornerDownRight,
  DoorOpen,
  Flag,
  type LucideIcon,
  Target,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { spaced } from "@/components/ui/wording";
import type { Remark } from "./board/remarks";

const LOOKS: Record<Remark["intent"], { Icon: LucideIcon; colour: string }> = {
  ask: { Icon: CircleHelp, colour: "text-soft" },
  answer: { Icon: CornerDownRight, colour: "text-soft" },
  trade: { Icon: ArrowLeftRight, colour: "text-accent" },
  caveat: { Icon: Flag, colour: "text-amber" },
  agree: { Icon: Check, colour: "text-accent" },
  disagree: { Icon: X, colour: "text-soft" },
  wants: { Icon: Target, colour: "text-soft" },
  accept: { Icon: Check, colour: "text-accent" },
  reject: { Icon: X, colour: "text-soft" },
  counter_offer: { Icon: ArrowLeftRight, colour: "text-soft" },
  walk_away: { Icon: DoorOpen, colour: "text-amber" },
};

export function IntentLabel({ intent }: { intent: Remark["intent"] }): ReactNode {
  const { Icon, colour } = LOOKS[intent];
  return (
    <span className={clsx("eyebrow inline-flex shrink-0 items-center gap-1", colour)}>
      <Icon className="size-3.5!" />
      {spaced(intent)}
    </span>
  );
}
