import { BY_HAND } from "@/lib/modules/memory/contract";
import type { JournalEntry, Task } from "./plan";
import { byUrgency, isReadyFor } from "./ready";

/** A step is shown with its parent, unless it is somebody's work by itself. */
export function isListed({ parent, owners, claimed_by }: Task): boolean {
  return parent === null || owners.length > 0 || claimed_by !== null;
}

/** What keeps a task from being anyone's to take now, or what came of it. Empty if nothing does. */
export function describeStanding(task: Task): string {
  const { state, priority, owners, claimed_by, waiting_on, done_by } = task;
  if (state === "dropped") return "dropped";
  if (state === "done") {
    const evidence = [
      done_by && `by ${done_by}`,
      task.branch && `on ${task.branch}`,
      task.commit?.slice(0, 7),
    ];
    return [...evidence, task.landed === false && "not landed"].filter(Boolean).join(", ");
  }
  return [
    priority !== "normal" && priority,
    claimed_by ? `claimed by ${claimed_by}` : owners.length > 0 && `for ${owners.join(", ")}`,
    state === "blocked" && `blocked: ${task.blocked_reason}`,
    (state === "waiting" || (state === "claimed" && waiting_on.length > 0)) &&
      `after ${waiting_on.join(", ") || "an unread file"}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Those that the reader could take come first, the most urgent at the top. */
export function inWorkingOrder(open: readonly Task[], handle: string | undefined): Task[] {
  const ready = byUrgency(open.filter((task) => isReadyFor(task, handle)));
  return [...ready, ...open.filter((task) => !isReadyFor(task, handle))];
}

export function describeOpenTasks(open: readonly Task[], handle: string | undefined): string[] {
  return inWorkingOrder(open.filter(isListed), handle).map((task) => {
    const standing = describeStanding(task);
    return `[${task.uid}] ${standing && `(${standing}) `}${task.title}`;
  });
}

/** Such as `ana handed it to bob: the tests pass`. */
export function describeJournalEntry({ kind, actor, holder, to, note }: JournalEntry): string {
  const whose = holder && holder !== actor ? `${holder}'s claim` : "it";
  const who = actor === BY_HAND ? "An edit on disk" : actor;
  const deeds: Partial<Record<JournalEntry["kind"], string>> = {
    lapsed: `${holder}'s claim lapsed`,
    released: `${who} released ${whose}`,
    handed_over: `${who} handed ${whose} to ${to}`,
    edited: `${who} changed its details`,
    reworded: `${who} reworded it from`,
    noted: `${who}`,
  };
  return (deeds[kind] ?? `${who} ${kind} it`) + (note ? `: ${note}` : "");
}

/** A task's creation, and the claim that the reader has just made, tell it nothing. */
export function withoutOwnClaim(journal: readonly JournalEntry[], reader: string): JournalEntry[] {
  return journal.filter(({ kind, actor }, index) => {
    const isOwnClaim = kind === "claimed" && actor === reader && index === journal.length - 1;
    return kind !== "added" && !isOwnClaim;
  });
}
