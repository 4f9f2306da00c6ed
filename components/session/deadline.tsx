import type { ReactNode } from "react";
import { TimeLeft } from "@/components/ui/time";
import type { Stage } from "@/lib/modules/sessions/contract";

const PURPOSES: Record<Stage, string> = {
  join: "to take a seat",
  brief: "to brief the agents",
  offers: "to make offers",
  talk: "to speak",
  commit: "to choose a plan",
  rounds: "to answer",
  done: "",
};

/** Each stage has a clock of its own, so the time says what it is for. */
export function Deadline({ stage, until }: { stage: Stage; until: string }): ReactNode {
  return (
    <span className="whitespace-nowrap">
      <TimeLeft until={until} /> {PURPOSES[stage]}
    </span>
  );
}
