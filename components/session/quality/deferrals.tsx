import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionDetail } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

/** Who gave way to whom, among the seats that still count as having gone along. */
export function Deferrals({ session }: { session: SessionDetail }): ReactNode {
  const answers = session.rounds.flatMap((round) => round.answers);
  const byLeader = new Map<string | undefined, string[]>();
  for (const { handle, cause, dropped } of session.seats) {
    if (cause !== "social_compliance" || dropped) continue;
    const leader = answers.findLast(
      (each) => each.handle === handle && each.deferred_to,
    )?.deferred_to;
    byLeader.set(leader, [...(byLeader.get(leader) ?? []), handle]);
  }

  return [...byLeader].map(([leader, handles]) => (
    <p key={leader ?? ""} className="flex gap-2 text-sm font-medium text-amber">
      <CornerDownRight className="mt-0.5" />
      {listOf(handles)} {leader ? `deferred to ${leader}` : "went along without being persuaded"}
    </p>
  ));
}
