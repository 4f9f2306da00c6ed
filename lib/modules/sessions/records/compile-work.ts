import {
  type ChecklistItem,
  findTasks,
  insertTasks,
  type NewTask,
  newUid,
  rewriteTask,
  toTaskText,
  withBox,
} from "@/lib/modules/plan";
import { foldName } from "@/lib/platform/text/names";
import { oneLine } from "@/lib/platform/text/one-line";
import type { Pair } from "../agenda/agenda";
import { descriptionOf, NO_ATTACHMENTS } from "../agenda/attachments";
import type { AttachedTask } from "../schemas/offer";
import {
  type Agreement,
  findEarlier,
  type FoundLine,
  isSameWork,
  lineFor,
  mention,
} from "./decision-lines";

/** Opens the one line of a task's details that is the Hall's: the option's description. */
const TERMS = "Agreed: ";

const PLAN_UID = /^t-[a-z0-9]+$/;

/** Drops what is left of the work on options that the agreement overrules, and takes off their terms. */
export function dropOverruledWork(body: string, agreement: Agreement): string {
  const overruled = agreement.choices.flatMap((choice) => {
    const line = lineFor(choice, agreement);
    return findEarlier(body, line, agreement)
      .filter((found) => !found.done && !isSameWork(found, line))
      .map(({ item }) => item);
  });
  const milestones = findTasks(body).filter((item) => item.isMilestone && item.box === "open");
  const waitedOn = (items: readonly ChecklistItem[]): string[] =>
    items.flatMap((item) => (item.isMilestone ? item.after : []));
  const stillWanted = waitedOn(
    milestones.filter(({ line }) => overruled.every((item) => item.line !== line)),
  );
  const unwanted = waitedOn(overruled).filter((uid) => !stillWanted.includes(uid));

  const dropped = findTasks(body)
    .filter(({ box, writtenUid = "" }) => box === "open" && unwanted.includes(writtenUid))
    .filter(({ decision = "" }) => agreement.supersedes.includes(decision))
    .reduce((text, item) => withBox(text, item, "dropped"), body);
  return overruled
    .filter((item) => item.isMilestone || item.details.startsWith(TERMS))
    .sort((a, b) => b.line - a.line)
    .reduce((text, item) => {
      const after = item.isMilestone ? [] : undefined;
      return rewriteTask(text, item, { uid: uidOf(item), after, details: withTerms(item, "") });
    }, dropped);
}

/** Puts each chosen option's tasks under its line, which then waits on them. The lines must be there. */
export function addWork(body: string, agreement: Agreement): string {
  const uids = assignUids(body, agreement);
  return agreement.choices.reduce((text, choice) => {
    const line = lineFor(choice, agreement);
    const found = findEarlier(text, line, agreement).filter((each) => isSameWork(each, line));
    const own = found.findLast(({ done }) => !done) ?? found.at(-1);
    return own ? addWorkOf(text, choice, own, agreement, uids) : text;
  }, body);
}

function addWorkOf(
  body: string,
  [issue, option]: Pair,
  { item, done, work, issue: spelled }: FoundLine,
  { shortId, attachments = NO_ATTACHMENTS }: Agreement,
  uids: ReadonlyMap<string, string>,
): string {
  const description = oneLine(descriptionOf(attachments, { issue, option }));
  const terms = description && TERMS + description;
  const tasks = attachments.tasks.filter((task) => task.issue === issue);
  if (tasks.length === 0) {
    if (done) return body;
    const ticked = attachments.noWork.includes(issue) && !item.isMilestone;
    const boxed = ticked ? withBox(body, item, "done") : body;
    if (!terms || item.details.startsWith(terms)) return boxed;
    return rewriteTask(boxed, item, { uid: uidOf(item), details: withTerms(item, terms) });
  }

  const uidFor = (text: string): string[] => [uids.get(foldName(text)) ?? []].flat();
  const own = tasks.flatMap(({ text }) => uidFor(text));
  const written = findTasks(body).map(({ writtenUid }) => writtenUid);
  const missing = tasks
    .filter(({ text }) => !written.includes(uidFor(text)[0]))
    .map((task): NewTask => {
      // What it waited on under an option that was not chosen no longer holds it up.
      const after = task.after.flatMap((name) => (PLAN_UID.test(name) ? name : uidFor(name)));
      const text = [openingOf(task, shortId), task.owner && mention(task.owner)].join(" ");
      return {
        uid: uidFor(task.text)[0],
        text,
        after: after.length > 0 ? after : null,
        details: terms,
      };
    });
  if (missing.length === 0 && (done || own.every((uid) => item.after.includes(uid)))) return body;

  if (done) {
    const text = `${spelled}: ${work} (decision ${shortId})`;
    return insertTasks(body, item, [{ text, after: own, isMilestone: true }, ...missing]);
  }
  const waiting = { uid: uidOf(item), after: [...item.after, ...own], isMilestone: true };
  return rewriteTask(insertTasks(body, item, missing), item, waiting);
}

/**
 * By folded text, so that a task which two chosen options ask for is one. It keeps the uid that it
 * has from an earlier attempt, or from an earlier agreement on the same option.
 */
function assignUids(body: string, agreement: Agreement): Map<string, string> {
  const { shortId, choices, attachments = NO_ATTACHMENTS } = agreement;
  const standing = choices.flatMap((choice) => {
    const line = lineFor(choice, agreement);
    const same = findEarlier(body, line, agreement).filter((found) => isSameWork(found, line));
    return same.flatMap(({ item }) => (item.isMilestone ? item.after : []));
  });
  const candidates = findTasks(body).filter(({ writtenUid = "", box, decision }) => {
    return standing.includes(writtenUid) && (box !== "dropped" || decision === shortId);
  });

  const uids = new Map<string, string>();
  for (const task of attachments.tasks) {
    const isTaken = (uid: string): boolean =>
      body.includes(uid) || [...uids.values()].includes(uid);
    const earlier = candidates.find(({ text, decision = "" }) =>
      foldName(text).startsWith(foldName(openingOf(task, decision))),
    );
    if (!uids.has(foldName(task.text))) {
      uids.set(foldName(task.text), earlier?.writtenUid ?? newUid(isTaken));
    }
  }
  return uids;
}

function openingOf({ text }: AttachedTask, shortId: string): string {
  return `${toTaskText(text)} (decision ${shortId})`;
}

function uidOf({ writtenUid }: ChecklistItem): string {
  return writtenUid ?? newUid();
}

/** What people wrote under the line stays. */
function withTerms({ details }: ChecklistItem, terms: string): string {
  const others = details.split("\n").filter((line) => !line.startsWith(TERMS));
  return [terms, ...others].join("\n");
}
