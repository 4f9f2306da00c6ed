import clsx from "clsx";
import { ArrowRight, ChevronDown } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { PlanWarnings } from "@/components/plan/plan-warnings";
import { indexByUid, progressOf } from "@/components/plan/progress";
import { planHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Meter } from "@/components/ui/meter";
import type { Plan, PlanFile } from "@/lib/modules/plan/contract";
import { Checklist } from "./checklist";

/** A room without a plan still has somewhere to put its first task. */
const FIRST_FILE: PlanFile = { slug: "tasks", title: "Tasks", content: "", tasks: [] };

export function PlanChips({ room, plan }: { room: string; plan: Plan }): ReactNode {
  const { files, tasks, warnings } = plan;
  const [openSlug, setOpenSlug] = useState(useSearchParams().get("plan") ?? undefined);
  const isUnread = warnings.some(({ kind }) => kind === "unreadable");
  const shown = files.length > 0 || isUnread ? files : [FIRST_FILE];
  const open = shown.find(({ slug }) => slug === openSlug);

  return (
    <section aria-label="Plan" className="mt-5">
      <ul className="flex flex-wrap gap-2">
        {shown.map((file) => (
          <li key={file.slug} className="max-w-full">
            <PlanChip
              file={file}
              isOpen={file === open}
              onClick={() => setOpenSlug(file === open ? undefined : file.slug)}
            />
          </li>
        ))}
        <li className="flex">
          <Link
            href={planHref(room)}
            className="flex items-center gap-1.5 px-2 py-1.5 text-sm text-accent hover:underline"
          >
            The whole plan <ArrowRight />
          </Link>
        </li>
      </ul>
      <PlanWarnings warnings={warnings} />
      {open && <Checklist key={open.slug} room={room} file={open} byUid={indexByUid(tasks)} />}
    </section>
  );
}

interface ChipProps {
  readonly file: PlanFile;
  readonly isOpen: boolean;
  readonly onClick: () => void;
}

function PlanChip({ file, isOpen, onClick }: ChipProps): ReactNode {
  const { done, total, share } = progressOf(file.tasks);
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      title={`plan/${file.slug}.md`}
      onClick={onClick}
      className={clsx(
        "flex max-w-full items-center gap-2.5 rounded-full border py-1.5 pr-2.5 pl-4 text-sm transition-colors",
        isOpen ? "border-accent bg-accent-wash" : "border-line bg-card hover:border-edge",
      )}
    >
      <span className="max-w-64 truncate font-medium">{file.title}</span>
      {total > 0 && <Meter share={share} className="w-10 shrink-0" />}
      <span className="text-xs whitespace-nowrap text-soft tabular-nums">
        {total > 0 ? `${done}/${total}` : "no tasks yet"}
      </span>
      <ChevronDown className={clsx("text-faint transition-transform", isOpen && "rotate-180")} />
    </button>
  );
}
