import type { ReactNode } from "react";
import { narrateAnswer } from "@/components/room/activity/narrate";
import { Section } from "@/components/ui/section";
import { countOf } from "@/components/ui/wording";
import type { RoundView } from "@/lib/modules/sessions/contract";
import { Narrated } from "./narrated";

const OPEN_AT_FIRST = 3;

export function RoundList({ rounds }: { rounds: readonly RoundView[] }): ReactNode {
  return (
    <Section title="What they said">
      <div className="card divide-y divide-line">
        {rounds.toReversed().map(({ round, answers }, index) => (
          <details key={round} open={index < OPEN_AT_FIRST} className="px-4 py-2.5">
            <summary className="text-sm font-semibold marker:text-faint">
              Round {round}{" "}
              <span className="text-xs font-normal text-faint">
                · {countOf(answers.length, "answer")}
              </span>
            </summary>
            <div className="mt-2 -ml-2 grid grid-cols-1 gap-1">
              {answers.map((answer) => (
                <Narrated key={answer.handle} narration={narrateAnswer(answer)} />
              ))}
            </div>
          </details>
        ))}
      </div>
    </Section>
  );
}
