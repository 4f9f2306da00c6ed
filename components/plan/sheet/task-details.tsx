import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { ErrorNotice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { Ago } from "@/components/ui/time";
import {
  describeJournalEntry,
  editTask,
  isOpen,
  noteTask,
  planKey,
  type Task,
  type TaskBrief,
  type TaskSummary,
} from "@/lib/modules/plan/contract";
import type { InputOf } from "@/lib/platform/operations/define";
import { AddForm } from "../add-form";
import { TaskBox } from "../task-controls";
import { EditableText } from "./editable-text";
import { TaskStanding } from "./task-standing";

interface Props {
  readonly room: string;
  readonly task: TaskBrief;
  readonly byUid: ReadonlyMap<string, Task>;
  readonly hrefOf: (uid: string) => string;
}

type Changes = Omit<InputOf<typeof editTask>, "room" | "id">;

const PRIORITY_NAMES = { low: "Low", normal: "Normal", high: "High", urgent: "Urgent" };
const MOST_CHOICES = 300;

export function TaskDetails({ room, task, byUid, hrefOf }: Props): ReactNode {
  const [handle] = useOwnHandle();
  const [error, setError] = useState<Error | null>(null);
  const edit = useOperation(editTask);
  const note = useOperation(noteTask);
  const { uid, title, details, after, part_of, decision } = task;

  const save = (changes: Changes): Promise<unknown> =>
    edit.mutateAsync({ room, id: uid, handle, ...changes });
  const change = (changes: Changes): void => {
    setError(null);
    save(changes).catch(setError);
  };
  const linkTo = (other: Pick<TaskSummary, "uid" | "title">): ReactNode => (
    <Link href={hrefOf(other.uid)} scroll={false} className="min-w-0 hover:underline">
      {other.title}
    </Link>
  );

  const others = [...byUid.values()].filter((other) => other.uid !== uid);
  const later = others.filter((other) => other.after.includes(uid));
  const choices = others.filter(
    (other) => isOpen(other) && !other.parent && !after.includes(other.uid),
  );

  return (
    <div className="grid grid-cols-1 gap-5">
      <EditableText
        isLine
        what="task's text"
        draftKey={`${uid}/text`}
        value={title}
        onSave={(text) => save({ text, expect_text: task.text })}
      >
        <h2 className="font-serif text-3xl leading-tight font-semibold lining-nums">
          <Markdown isInline text={title} className="leading-tight" />
        </h2>
      </EditableText>
      {part_of && <p className="-mt-3 text-faint">A step of {linkTo(part_of)}</p>}

      <TaskStanding room={room} task={task} onError={setError} />
      <ErrorNotice error={error} className="sticky top-0 z-20" />

      <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-baseline gap-y-2 [&>dt]:text-faint">
        <dt>Priority</dt>
        <dd className="flex">
          <Segmented
            label="Priority"
            options={PRIORITY_NAMES}
            value={task.priority}
            onChange={(priority) => change({ priority })}
          />
        </dd>
        <dt>Kept for</dt>
        <dd>
          <EditableText
            isLine
            what="owner"
            draftKey={`${uid}/owner`}
            value={task.owners[0] ?? ""}
            onSave={(owner) => save({ owner: owner.trim() })}
          >
            {task.owners.join(", ") || "Anyone"}
          </EditableText>
        </dd>
        <dt>After</dt>
        <dd className="grid grid-cols-1 gap-1">
          {task.comes_after.map((other) => (
            <p key={other.uid} className="flex items-center gap-2">
              {linkTo(other)}
              <span className="mr-auto shrink-0 text-xs text-faint">{other.state}</span>
              <Button
                tone="quiet"
                size="icon"
                aria-label={`No longer wait on ${other.title}`}
                isBusy={edit.isPending}
                onClick={() =>
                  change({
                    after: after.filter((each) => each !== other.uid),
                    expect_text: task.text,
                  })
                }
              >
                <X />
              </Button>
            </p>
          ))}
          <select
            aria-label="Wait on another task"
            value=""
            onChange={(event) => change({ add_after: [event.target.value] })}
            className="field text-faint"
          >
            <option value="">Choose a task to wait on</option>
            {choices.slice(0, MOST_CHOICES).map((other) => (
              <option key={other.uid} value={other.uid}>
                {other.title.slice(0, 80)}
              </option>
            ))}
          </select>
        </dd>
        {later.length > 0 && (
          <>
            <dt>Before</dt>
            <dd className="grid grid-cols-1 gap-1">
              {later.slice(0, MOST_CHOICES).map((other) => (
                <p key={other.uid}>{linkTo(other)}</p>
              ))}
            </dd>
          </>
        )}
        <dt>From</dt>
        <dd className="flex flex-wrap gap-x-3">
          {[planKey(task.slug), decision?.key].map(
            (key) =>
              key && (
                <Link key={key} href={memoryHref(room, key)} className="link">
                  {key}.md
                </Link>
              ),
          )}
        </dd>
      </dl>

      <Part title="Details">
        <EditableText
          what="details"
          draftKey={`${uid}/details`}
          value={details}
          onSave={(text) => save({ details: text, expect_details: details })}
        >
          {details ? (
            <Markdown isTyped text={details} className="[&_p]:whitespace-pre-line" />
          ) : (
            <p className="text-faint">None yet. Whoever takes the task reads these first.</p>
          )}
        </EditableText>
      </Part>

      <Part title="Steps">
        <ul className="grid grid-cols-1 gap-1.5 empty:hidden">
          {task.steps.map((step) => (
            <li key={step.uid} className="flex items-start gap-3">
              <TaskBox room={room} task={step} label={step.text} onError={setError} />
              {linkTo({ uid: step.uid, title: step.text })}
            </li>
          ))}
        </ul>
        <AddForm
          label="New step"
          placeholder="A step, or what must be true"
          action="Add step"
          onAdd={(text) => save({ steps: [text] })}
        />
      </Part>

      <Part title="Journal">
        <ol className="grid grid-cols-1 gap-2 border-l border-line pl-3 empty:hidden">
          {task.journal.map((entry, index) => (
            <li key={index} className="flex items-baseline justify-between gap-3">
              <span className="min-w-0 whitespace-pre-line">{describeJournalEntry(entry)}</span>
              <span className="text-xs text-faint">
                <Ago time={entry.at} />
              </span>
            </li>
          ))}
        </ol>
        <AddForm
          label="New note"
          placeholder="For whoever works on it"
          action="Add note"
          onAdd={(text) => note.mutateAsync({ room, id: uid, text, handle })}
        />
      </Part>
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2.5 border-t border-line pt-4">
      <h3 className="eyebrow text-faint">{title}</h3>
      {children}
    </section>
  );
}
