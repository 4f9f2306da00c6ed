import { Plus } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { formatNumber } from "@/components/ui/wording";
import { addTask, type PlanFile, planKey } from "@/lib/modules/plan/contract";
import { TaskRow } from "./task-row";

const PAGE_SIZE = 50;

export function Checklist({ room, file }: { room: string; file: PlanFile }): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const hidden = file.tasks.length - limit;

  return (
    <div className="card mt-3 max-w-4xl animate-arrive p-2">
      <ul aria-label={file.title}>
        {file.tasks.slice(0, limit).map((task) => (
          <TaskRow key={task.id} room={room} task={task} />
        ))}
      </ul>
      {hidden > 0 && (
        <Button tone="quiet" size="small" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more ({formatNumber(hidden)} left)
        </Button>
      )}
      <NewTask room={room} slug={file.slug} />
      {file.content !== "" && (
        <Link
          href={memoryHref(room, planKey(file.slug))}
          className="link mx-2.5 mb-1 inline-block py-1 text-xs"
        >
          Open plan/{file.slug}.md
        </Link>
      )}
    </div>
  );
}

function NewTask({ room, slug }: { room: string; slug: string }): ReactNode {
  const [handle] = useOwnHandle();
  const [text, setText] = useState("");
  const add = useOperation(addTask);

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (text.trim() === "") return;
    // Cleared at once, so that the next task can be typed while this one is saved.
    setText("");
    add.mutate({ room, slug, text, handle }, { onError: () => setText((next) => next || text) });
  };

  return (
    <form onSubmit={submit} className="grid gap-2 p-2">
      <div className="flex gap-2">
        <input
          aria-label="New task"
          placeholder="Add a task. @name keeps it for that agent"
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="field"
        />
        <Button type="submit">
          <Plus /> Add
        </Button>
      </div>
      <ErrorNotice error={add.error} />
    </form>
  );
}
