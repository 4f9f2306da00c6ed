import * as z from "zod";
import type { Room } from "@/lib/modules/rooms";
import { isNamedIn, termsOf } from "@/lib/modules/search";
import { findName, foldName } from "@/lib/platform/text/names";
import { findIssue, pairsInOrder } from "../agenda/agenda";
import { attachmentsOf } from "../agenda/attachments";
import { APPROACH } from "../agenda/derive-agenda";
import { activeHandles, titleOf } from "../machine/select";
import type { Session } from "../machine/session";
import type { Step } from "../records/decision-lines";
import type { SessionsContext } from "../service";

const MAX_STEPS_PER_ISSUE = 3;

const INSTRUCTIONS = `A team has agreed on an option for each issue. Write one to ${MAX_STEPS_PER_ISSUE} concrete tasks for each issue, which carry out its option.
"task" is one short imperative sentence that names the option. "owner" is optional, and must be one of the seats.
Answer as {"tasks": [{"issue", "task", "owner"}]}.`;

const taskSchema = z.object({
  issue: z.string(),
  task: z.string().min(8).max(200),
  owner: z.string().optional(),
});

/**
 * Concrete steps for what was agreed. None, by the rules. The model sees the agreement alone, so
 * nothing in the room's memory can steer what is written to the plan.
 */
export async function draftSteps(
  context: SessionsContext,
  room: Room,
  session: Session,
): Promise<Step[]> {
  const assignments = session.outcome?.assignments;
  if (!assignments) return [];
  const { tasks: attached, noWork } = attachmentsOf(assignments, session.attachments);
  const spokenFor = [...attached.map(({ issue }) => issue), ...noWork];
  const agreed = pairsInOrder(session.agenda, assignments).filter(
    ([issue]) => !spokenFor.includes(issue),
  );
  if (agreed.length === 0) return [];
  const { value } = await context.llm.ask({
    room,
    stage: "plan",
    instructions: INSTRUCTIONS,
    material: {
      topic: titleOf(session),
      agreed: agreed.map(([issue, option]) => ({ issue, option })),
      seats: activeHandles(session),
    },
    schema: z.object({ tasks: z.array(taskSchema) }),
    repair: ({ tasks }) => {
      const steps = agreed.flatMap(([issue, option]) => {
        const drafts = tasks.filter((task) => findName(task.issue, [issue]));
        const sound = drafts.flatMap((task) => toStep(session, issue, option, task) ?? []);
        const distinct = new Map(sound.map((step) => [foldName(step.text), step]));
        return [...distinct.values()].slice(0, MAX_STEPS_PER_ISSUE);
      });
      return steps.length > 0 ? steps : undefined;
    },
    byRules: [],
  });
  return value;
}

function toStep(
  session: Session,
  issue: string,
  chosen: string,
  { task, owner = "" }: z.infer<typeof taskSchema>,
): Step | undefined {
  const options = findIssue(session.agenda, issue)?.options ?? [];
  const backsAnother = !isNamedIn(chosen, task) && options.some((one) => isNamedIn(one, task));
  const subject = termsOf([chosen, session.topic, issue === APPROACH ? "" : issue].join(" "));
  const words = termsOf(task);
  const isOnSubject = words.some((word) => subject.includes(word));
  const addsNothing = words.every((word) => subject.includes(word));
  if (backsAnother || !isOnSubject || addsNothing) return undefined;
  // Only `owner` may assign a task, and only code may say which decision it came from.
  const text = task.replace(/(?<![\p{L}\p{N}])@+(?![\w-]+\/)/gu, "").replaceAll("(decision", "(");
  return { issue, text, owner: findName(owner.replace(/^@/, ""), activeHandles(session)) };
}
