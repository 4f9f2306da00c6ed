import { type ReactNode, useState } from "react";
import { useSteady } from "@/components/hooks/use-steady";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import {
  byUrgency,
  isListed,
  isOpen,
  type Task,
  type TaskState,
} from "@/lib/modules/plan/contract";
import { DependencyMap } from "./dependency-map";
import { TaskList } from "./task-list";

interface Props {
  readonly room: string;
  readonly tasks: readonly Task[];
  readonly byUid: ReadonlyMap<string, Task>;
  readonly hrefOf: (uid: string) => string;
}

const COLUMNS: readonly { state: TaskState; title: string; empty: string }[] = [
  { state: "ready", title: "Ready", empty: "Nothing can be taken now." },
  { state: "claimed", title: "In progress", empty: "Nobody holds a task." },
  { state: "waiting", title: "Waiting", empty: "No task waits on another." },
  { state: "blocked", title: "Blocked", empty: "Nothing is blocked." },
];

export function Board({ tasks: live, ...shared }: Props): ReactNode {
  const [tasks, steadying] = useSteady(live);
  const [error, setError] = useState<Error | null>(null);
  const listed = tasks.filter(isListed);
  const closed = listed
    .filter((task) => !isOpen(task))
    .reverse()
    .sort((a, b) => (b.done_at ?? "").localeCompare(a.done_at ?? ""));

  return (
    <div {...steadying} className="grid grid-cols-1 gap-9">
      <ErrorNotice error={error} className="sticky top-2 z-20" />
      <div className="grid grid-cols-1 items-start gap-x-5 gap-y-7 sm:grid-cols-2 lg:grid-cols-4">
        {COLUMNS.map(({ state, title, empty }) => {
          const own = byUrgency(listed.filter((task) => task.state === state));
          return (
            <Section key={state} title={title} count={own.length}>
              {own.length === 0 && <p className="text-sm text-faint">{empty}</p>}
              <TaskList
                isCard
                label={title}
                tasks={own}
                pageSize={60}
                onError={setError}
                className="-m-1 max-h-[32rem] overflow-y-auto p-1 text-sm"
                {...shared}
              />
            </Section>
          );
        })}
      </div>

      <DependencyMap tasks={listed} byUid={shared.byUid} hrefOf={shared.hrefOf} />

      <Section title="Done" count={closed.length}>
        {closed.length === 0 ? (
          <p className="text-sm text-faint">
            Finished tasks show here, with who did them and in which commit.
          </p>
        ) : (
          <TaskList
            label="Done"
            tasks={closed}
            pageSize={20}
            onError={setError}
            className="card p-2 text-sm"
            {...shared}
          />
        )}
      </Section>
    </div>
  );
}
