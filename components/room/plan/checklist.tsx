import { type ReactNode, useState } from "react";
import { useSteady } from "@/components/hooks/use-steady";
import { NewTask } from "@/components/plan/new-task";
import { TaskList } from "@/components/plan/task-list";
import { memoryHref, planHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { type PlanFile, planKey, type Task } from "@/lib/modules/plan/contract";

interface Props {
  readonly room: string;
  readonly file: PlanFile;
  readonly byUid: ReadonlyMap<string, Task>;
}

export function Checklist({ room, file, byUid }: Props): ReactNode {
  const [tasks, steadying] = useSteady(file.tasks);
  const [error, setError] = useState<Error | null>(null);

  return (
    <div className="card mt-3 max-w-4xl animate-arrive p-2">
      <div {...steadying}>
        <TaskList label={file.title} room={room} tasks={tasks} byUid={byUid} onError={setError} />
      </div>
      <ErrorNotice error={error} className="m-2" />
      <NewTask room={room} slug={file.slug} className="p-2" />
      <p className="mx-2.5 mb-1 flex flex-wrap gap-x-4 text-xs">
        <Link href={planHref(room, file.slug)} className="link py-1">
          See it on the Plan page
        </Link>
        {file.content !== "" && (
          <Link href={memoryHref(room, planKey(file.slug))} className="link py-1">
            Open plan/{file.slug}.md
          </Link>
        )}
      </p>
    </div>
  );
}
