import { type Box, parseChecklist } from "../format/checklist";
import type { Priority } from "../plan";
import { type ImportedTask, type Losses, uidFor } from "./source";

/** An issue of a tracker, where each has an id and names others by theirs. */
export interface Issue {
  readonly id: string;
  /** What other issues' references are compared with. */
  readonly key: string;
  readonly uid: string;
  readonly title: string;
  readonly status: string;
  readonly priority?: Priority;
  readonly details: string;
  /** Markdown: a checklist, a list or prose. */
  readonly criteria: string;
  /** Keys. */
  readonly after: readonly string[];
  readonly parent?: string;
}

const DONE = /^(done|closed|completed?|finished|resolved|shipped|released|merged)$/i;
const DROPPED = /^(won'?t ?(do|fix)|cancell?ed|dropped|rejected|abandoned|duplicate|obsolete)$/i;
const HELD = /^(blocked|deferred|draft|pinned|on ?hold|paused|icebox)$/i;
const NOT_STARTED = /^(open|to ?do|new|ready|backlog|)$/i;

/**
 * A step is not handed out by itself, so a child becomes a task of its own. Its parent comes after
 * it, and it comes after whatever its parent does.
 */
export function toTasks(all: readonly Issue[], losses: Losses): ImportedTask[] {
  const byKey = new Map<string, Issue>();
  const uids = new Set<string>();
  const issues = all.filter((issue) => {
    const isRepeat = uids.has(issue.uid);
    if (isRepeat) losses.add("A second issue with the same id was left out", issue.id);
    else if (!byKey.has(issue.key)) byKey.set(issue.key, issue);
    uids.add(issue.uid);
    return !isRepeat;
  });

  const waits = new Map(issues.map((issue) => [issue, new Set<Issue>()]));
  const link = (issue: Issue | undefined, other: Issue | undefined): boolean => {
    if (!issue || !other || reaches(waits, other, issue)) return false;
    waits.get(issue)?.add(other);
    return true;
  };
  for (const issue of issues) {
    for (const key of issue.after) {
      const other = byKey.get(key);
      if (!other) losses.add("A dependency on an issue that is not in the source", issue.id);
      else if (!link(issue, other)) losses.add("A dependency that would close a cycle", issue.id);
    }
  }
  for (const issue of issues.filter(({ parent }) => parent !== undefined)) {
    const parent = byKey.get(issue.parent ?? "");
    if (!link(parent, issue))
      losses.add("A parent that is missing, or that its child waits on", issue.id);
    if (boxOf(issue) === "open") for (const key of parent?.after ?? []) link(issue, byKey.get(key));
  }

  return issues.map((issue) => {
    const status = plainStatus(issue);
    const box = boxOf(issue);
    if (box === "open" && !HELD.test(status) && !NOT_STARTED.test(status)) {
      losses.add(`The status "${issue.status}": the task is open, for an agent to claim`, issue.id);
    }
    return {
      uid: issue.uid,
      name: issue.id,
      text: issue.title,
      box,
      priority: issue.priority,
      after: [...(waits.get(issue) ?? [])].map(({ uid }) => uid),
      details: issue.details,
      steps: toSteps(issue, box),
      blockedReason: HELD.test(status) ? `${issue.status} when it was imported` : undefined,
    };
  });
}

function plainStatus({ status }: Issue): string {
  return status
    .replace(/[_-]/g, " ")
    .replace(/[^\p{L} ']/gu, "")
    .trim();
}

function boxOf(issue: Issue): Box {
  const status = plainStatus(issue);
  return DONE.test(status) ? "done" : DROPPED.test(status) ? "dropped" : "open";
}

function reaches(waits: ReadonlyMap<Issue, ReadonlySet<Issue>>, from: Issue, to: Issue): boolean {
  const seen = new Set([from]);
  for (const issue of seen) for (const next of waits.get(issue) ?? []) seen.add(next);
  return seen.has(to);
}

/** The open criteria of a closed issue are no work for anyone, and so are dropped. */
function toSteps({ uid, id, criteria }: Issue, parentBox: Box): ImportedTask[] {
  const boxes = parseChecklist(criteria).items;
  const unboxed = (boxes.length > 0 ? [] : criteria.split("\n"))
    .map((line) => line.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, "").trim())
    .filter(Boolean)
    .map((text) => ({ text, box: parentBox }));

  return [...boxes, ...unboxed].map(({ text, box }, index) => ({
    uid: uidFor(uid, index),
    name: id,
    text: text.replace(/^#\d+ /, ""),
    box: box === "open" && parentBox !== "open" ? "dropped" : box,
  }));
}
