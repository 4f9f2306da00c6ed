import * as z from "zod";
import type { Priority } from "../plan";
import { type Losses, type Source, type SourceFile, uidFor } from "./source";
import { type Issue, toTasks } from "./tracker";

const beadSchema = z.looseObject({
  id: z.string().min(1),
  title: z.string().min(1),
  status: z.string().nullish(),
  priority: z.number().nullish(),
  issue_type: z.string().nullish(),
  description: z.string().nullish(),
  design: z.string().nullish(),
  notes: z.string().nullish(),
  acceptance_criteria: z.string().nullish(),
  created_at: z.string().nullish(),
  dependencies: z
    .array(z.object({ depends_on_id: z.string(), type: z.string().nullish() }))
    .nullish(),
});

type Bead = z.infer<typeof beadSchema>;

/** From P0. */
const PRIORITY_BY_NUMBER: readonly Priority[] = ["urgent", "high", "normal", "low", "low"];
const NOT_WORK = ["agent", "message", "role", "rig", "event"];
const BLOCKING = ["blocks", "waits-for"];
const UNCARRIED = [
  "assignee",
  "labels",
  "comments",
  "close_reason",
  "due_at",
  "defer_until",
  "external_ref",
];

/** The export of Beads: one issue to a line, in JSON. */
export function readBeads({ text }: SourceFile, losses: Losses): Source {
  const beads = text.split("\n").flatMap((line, index) => {
    if (line.trim() === "") return [];
    const bead = parseBead(line);
    if (!bead) losses.add("A line that is not an issue", `line ${index + 1}`);
    else if (bead.status === "tombstone") losses.add("A deleted issue", bead.id);
    else if (NOT_WORK.includes(bead.issue_type ?? ""))
      losses.add(`An entry of the type ${bead.issue_type}`, bead.id);
    else return bead;
    return [];
  });

  const timeOf = ({ created_at }: Bead): number => Date.parse(created_at ?? "") || 0;
  const issues = beads.sort((a, b) => timeOf(a) - timeOf(b)).map((bead) => toIssue(bead, losses));
  return { format: "beads", tasks: toTasks(issues, losses) };
}

function parseBead(line: string): Bead | undefined {
  try {
    return beadSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function toIssue(bead: Bead, losses: Losses): Issue {
  const { id } = bead;
  for (const field of UNCARRIED)
    if (String(bead[field] ?? "")) losses.add(`The field ${field}`, id);

  const links = (bead.dependencies ?? []).map(({ depends_on_id, type }) => ({
    key: depends_on_id,
    type: type ?? "blocks",
  }));
  for (const { type } of links) {
    if (![...BLOCKING, "parent-child"].includes(type)) losses.add(`A link of the type ${type}`, id);
  }

  return {
    id,
    key: id,
    uid: uidFor("beads", id),
    title: bead.title,
    status: bead.status ?? "open",
    priority: PRIORITY_BY_NUMBER[bead.priority ?? 2],
    details: [
      bead.description,
      bead.design && `Design: ${bead.design}`,
      bead.notes && `Notes: ${bead.notes}`,
    ]
      .filter(Boolean)
      .join("\n\n"),
    criteria: bead.acceptance_criteria ?? "",
    after: links.filter(({ type }) => BLOCKING.includes(type)).map(({ key }) => key),
    parent: links.find(({ type }) => type === "parent-child")?.key,
  };
}
