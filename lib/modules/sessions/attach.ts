import { readPlan } from "@/lib/modules/plan";
import type { Channel, Room } from "@/lib/modules/rooms";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { isOwner } from "@/lib/platform/operations/grant";
import { foldName } from "@/lib/platform/text/names";
import { readTask } from "./agenda/task-text";
import { latestAttachments } from "./machine/attaching";
import type { Attach } from "./machine/events";
import type { attachToOptions } from "./operations";
import type { AttachmentsInput } from "./schemas/attachments";
import type { SessionsContext } from "./service";
import { applyEvent, withSessions } from "./store/change-session";
import { requireLatest } from "./store/find-session";
import { attachmentsView } from "./views/parts";

export async function attachToLive(
  context: SessionsContext,
  channel: Channel,
  input: ParsedInputOf<typeof attachToOptions>,
  { isPerson, grant }: Caller,
): Promise<OutputOf<typeof attachToOptions>> {
  const event = {
    ...(await attachEvent(context, channel.room, input.handle, input)),
    isOwner: isPerson && isOwner(grant),
  };
  const stored = await withSessions(context, channel.room, async (tx) =>
    applyEvent(tx, await requireLatest(tx.db, channel), event),
  );
  await context.sessions.settle(stored);

  const { session } = stored;
  const isShown = session.phase === "answering" && !session.nextAttachments;
  return {
    session: stored.channel.name,
    from_round: session.rounds.length + (isShown ? 0 : 1),
    ...attachmentsView(latestAttachments(session)),
  };
}

/** It looks up what `after` names in the plan, and so must not be called within a transaction. */
export async function attachEvent(
  context: SessionsContext,
  room: Room,
  by: string | undefined,
  input: AttachmentsInput & { allow_new?: boolean | null },
): Promise<Attach & { type: "attach" }> {
  const names = (input.tasks ?? []).flatMap((task) => readTask(task).after);
  const tasks = names.length > 0 ? (await readPlan(context, room)).tasks : [];
  const found = names.flatMap((name) => {
    const isLabel = /^\S*\d\S*$/.test(name);
    const [only, ...others] = tasks.filter(
      ({ uid, title }) =>
        uid === name ||
        foldName(title) === foldName(name) ||
        (isLabel && title.split(/:? /)[0] === name),
    );
    return only && others.length === 0 ? [[name, only.uid] as const] : [];
  });
  return { type: "attach", by, input, allowNew: input.allow_new, planTasks: new Map(found) };
}
