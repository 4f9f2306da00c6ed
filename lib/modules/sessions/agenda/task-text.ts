import type { TaskInput } from "../schemas/attachments";
import type { AttachedTask } from "../schemas/offer";

type Task = Pick<AttachedTask, "text" | "owner" | "after">;

const OWNER = /\s@([^\s@/]+)$/;
const AFTER = /\s\((?:after|depends on):? ([^()]+)\)$/i;

/** Takes the marks that end a task's text, in either order, into its fields. */
export function readTask({
  text,
  owner,
  after,
}: Pick<TaskInput, "text" | "owner" | "after">): Task {
  const waits = AFTER.exec(text);
  if (waits) {
    const named = (waits[1] ?? "").split(",").map((name) => name.trim());
    const rest = text.slice(0, waits.index).trimEnd();
    return readTask({ text: rest, owner, after: [...named.filter(Boolean), ...(after ?? [])] });
  }
  const mention = owner == null && OWNER.exec(text);
  if (mention)
    return readTask({ text: text.slice(0, mention.index).trimEnd(), owner: mention[1], after });
  return { text, owner: owner?.replace(/^@/, ""), after: after ?? [] };
}

export function describeTask({ text, owner, after }: Task): string {
  const waits = after.length > 0 && `(after ${after.join(", ")})`;
  return [text, owner && `@${owner}`, waits].filter(Boolean).join(" ");
}
