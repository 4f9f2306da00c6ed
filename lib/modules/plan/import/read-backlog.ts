import { parseDocument } from "yaml";
import { giveWay } from "@/lib/platform/turns";
import type { Priority } from "../plan";
import { type Losses, type Source, type SourceFile, uidFor } from "./source";
import { type Issue, toTasks } from "./tracker";

type Fields = Partial<Record<string, unknown>>;

const PRIORITIES: Partial<Record<string, Priority>> = {
  critical: "urgent",
  urgent: "urgent",
  high: "high",
  low: "low",
};
const UNCARRIED = ["assignee", "labels", "milestone", "references", "documentation"];
const NOT_TASKS = /(?:^|\/)(archive|docs|decisions|milestones)\//;
const FRONTMATTER = /^---\n([^]{0,65536}?)\n---(?:\n|$)/;
const CRITERIA = "Acceptance Criteria";

const byId = new Intl.Collator("en", { numeric: true });

export function isBacklogTask({ text }: SourceFile): boolean {
  const yaml = frontmatterOf(text);
  return /^id:/m.test(yaml) && /^title:/m.test(yaml) && /^status:/m.test(yaml);
}

/** The folder of Backlog.md: a file for each task, with its fields in frontmatter. */
export async function readBacklog(files: readonly SourceFile[], losses: Losses): Promise<Source> {
  const found: { issue: Issue; ordinal: number }[] = [];
  for (const file of files) {
    await giveWay();
    const [, folder] = NOT_TASKS.exec(file.path) ?? [];
    const body = file.text.replace(FRONTMATTER, "");
    const fields = folder ? {} : readFields(frontmatterOf(file.text));

    if (folder) losses.add(`A file under ${folder}/`, file.path);
    else if (!textOf(fields.id) || !textOf(fields.title))
      losses.add("A file with no id and title", file.path);
    else
      found.push({
        issue: toIssue(file, fields, body, losses),
        ordinal: Number(fields.ordinal ?? Infinity),
      });
  }

  found.sort((a, b) => a.ordinal - b.ordinal || byId.compare(a.issue.key, b.issue.key));
  return {
    format: "backlog",
    tasks: toTasks(
      found.map(({ issue }) => issue),
      losses,
    ),
  };
}

function frontmatterOf(text: string): string {
  return FRONTMATTER.exec(text)?.[1] ?? "";
}

/** Older files have `assignee: @name`, which YAML refuses, so errors spoil only their own field. */
function readFields(yaml: string): Fields {
  try {
    return { ...parseDocument(yaml, { schema: "failsafe", logLevel: "silent" }).toJS() };
  } catch {
    return {};
  }
}

function toIssue({ path }: SourceFile, fields: Fields, body: string, losses: Losses): Issue {
  const id = textOf(fields.id);
  for (const field of UNCARRIED)
    if (listOf(fields[field]).length > 0) losses.add(`The field ${field}`, id);

  const sections = body.replace(/^<!-- [A-Z_:]+:(?:BEGIN|END) -->\n?/gm, "").split(/^(?=## )/m);
  const isCriteria = (section: string): boolean =>
    section.toLowerCase().startsWith(`## ${CRITERIA.toLowerCase()}`);
  const parent = textOf(fields.parent_task_id ?? fields.parent);
  const isDraft = /(?:^|\/)drafts\//.test(path);

  return {
    id,
    key: isDraft ? id : keyOf(id),
    uid: uidFor("backlog", id.toLowerCase(), textOf(fields.created_date)),
    title: textOf(fields.title),
    status: isDraft ? "Draft" : textOf(fields.status),
    priority: PRIORITIES[textOf(fields.priority).toLowerCase()],
    details: sections
      .filter((section) => !isCriteria(section))
      .map((section) => section.replace(/^## Description\s*/, "").trim())
      .filter((section) => section !== "" && !/^## .*$/.test(section))
      .join("\n\n")
      // A box in the details would be read as one more step.
      .replace(/^(\s*[-*+] )\[[ xX]\] (?:#\d+ )?/gm, "$1"),
    criteria: sections
      .filter(isCriteria)
      .map((section) => section.replace(/^.*/, ""))
      .join("\n"),
    after: listOf(fields.dependencies).map(keyOf),
    parent: parent ? keyOf(parent) : undefined,
  };
}

/** A project that changed its prefix still names `BACK-4.1` as `task-4.01`. */
function keyOf(id: string): string {
  return /^draft-/i.test(id) ? id : id.replace(/^[a-z]+-/i, "").replace(/\b0+(?=\d)/g, "");
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}

function listOf(value: unknown): string[] {
  return [value].flat().map(textOf).filter(Boolean);
}
