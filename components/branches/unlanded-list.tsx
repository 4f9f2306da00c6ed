import type { ReactNode } from "react";
import { taskHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import type { UnlandedTask } from "@/lib/modules/presence/contract";

export function UnlandedList({
  tasks,
  showsBranch,
}: {
  tasks: readonly UnlandedTask[];
  showsBranch?: boolean;
}): ReactNode {
  return tasks.map(({ room, uid, title, branch, commit }) => (
    <p key={`${room} ${uid}`} className="mt-1 text-xs wrap-anywhere text-soft">
      Done, not landed:{" "}
      <Link href={taskHref(room, uid)} className="link">
        {title}
      </Link>{" "}
      <span className="font-mono text-[0.72rem] text-faint">
        {showsBranch && branch} {commit?.slice(0, 7) ?? "not committed"}
      </span>
    </p>
  ));
}
