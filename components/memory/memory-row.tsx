import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Ago } from "@/components/ui/time";
import { describeSuccessor, type MemorySummary, nameOf } from "@/lib/modules/memory/contract";

export function SuccessorBadge(
  note: Pick<MemorySummary, "superseded" | "superseded_by">,
): ReactNode {
  return (
    note.superseded && (
      <>
        {" "}
        <Badge>{describeSuccessor(note)}</Badge>
      </>
    )
  );
}

export function MemoryRow({
  memory,
  children,
}: {
  memory: MemorySummary;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className="relative px-5 py-3.5 hover:bg-paper/60">
      <Link
        href={memoryHref(memory.room_name, memory.key)}
        className="font-semibold after:absolute after:inset-0"
      >
        {memory.title ?? nameOf(memory.key)}
      </Link>
      <SuccessorBadge {...memory} />
      {children}
      <p className="mt-1 flex flex-wrap justify-between gap-x-4 text-xs text-faint">
        <span className="font-mono text-[0.72rem]">{memory.key}</span>
        <span>
          {memory.updated_by} · <Ago time={memory.updated_at} />
        </span>
      </p>
    </li>
  );
}
