import type { Room } from "@/lib/modules/rooms";
import { LIMITS } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { withUnixLineEnds } from "@/lib/platform/text/encoding";
import { clip } from "@/lib/platform/text/one-line";
import { giveWay } from "@/lib/platform/turns";
import { changePlan } from "../change-plan";
import type { PlanContext } from "../context";
import { appendTasks } from "../format/write-tasks";
import type { importTasks as operation } from "../operations";
import { TITLE_SLUG } from "../plan";
import type { LoadedPlan } from "../store/load-plan";
import { bodyOf, saveBodies } from "../store/save-plan";
import { isBacklogTask, readBacklog } from "./read-backlog";
import { readBeads } from "./read-beads";
import { readChecklistFile } from "./read-checklist";
import { type ImportedTask, Losses, type Source, type SourceFile } from "./source";

type Input = ParsedInputOf<typeof operation>;

/** Leaves a file room to grow before it reaches the limit of a note. */
const FILE_BYTES = LIMITS.memoryBytes / 2;
/** Of a line's marks, uid and indentation. */
const LINE_BYTES = 40;
const MOST_DETAILS = 20_000;

/** Adds the tasks that the plan lacks. One that it has is left as it is, whatever the source says. */
export async function importTasks(
  context: PlanContext,
  room: Room,
  input: Input,
  author: string,
): Promise<OutputOf<typeof operation>> {
  const losses = new Losses();
  const name = toSlug(input.name);
  const source = await readSource(input, name, losses);
  if (source.tasks.length === 0) {
    const detail = `No tasks were found in ${input.name}. Give a markdown checklist, a Backlog.md folder or a Beads export.`;
    throw new HallError("invalid", detail);
  }
  const slug = input.slug ?? (source.format === "checklist" ? name : source.format);
  const tasks = source.format === "checklist" ? source.tasks : trim(source.tasks, losses);

  return changePlan(context, room, async (plan) => {
    const isNew = ({ uid }: ImportedTask): boolean => !plan.outline.byUid.has(uid);
    const added = tasks.filter(isNew);
    const isWhole = source.document && added.length === tasks.length && bodyOf(plan, slug) === "";
    const bodies = isWhole ? new Map([[slug, source.document]]) : await fill(plan, slug, added);

    const blocks = added.flatMap(({ uid, blockedReason: reason }) =>
      reason ? { uid, reason } : [],
    );
    await saveBodies(context, plan, bodies, author, { blocks, isImport: true });
    for (const { steps = [], name } of tasks.filter((task) => !isNew(task))) {
      if (steps.some(isNew)) losses.add("A new step of a task that is already in the plan", name);
    }
    return {
      format: source.format,
      slugs: [...bodies.keys()],
      added: added.length,
      open: added.filter(({ box }) => box === "open").length,
      existing: tasks.length - added.length,
      not_carried: losses.list(),
    };
  });
}

async function readSource(
  { files, in_order }: Input,
  name: string,
  losses: Losses,
): Promise<Source> {
  const texts = files.map(({ path, text }) => ({
    path,
    text: withUnixLineEnds(text)
      .replace(/^\uFEFF/, "")
      .replaceAll("\0", "\uFFFD")
      .toWellFormed(),
  }));
  const [first, second] = texts;
  if (first && !second && isJsonLines(first)) return readBeads(first, losses);
  if (!first || second || isBacklogTask(first)) return readBacklog(texts, losses);
  return readChecklistFile(first, { name, inOrder: in_order ?? false }, losses);
}

function isJsonLines({ path, text }: SourceFile): boolean {
  return /\.(jsonl|ndjson)$/i.test(path) || /^\s*\{\s*"/.test(text);
}

function toSlug(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const slug = [...words.join("-")].slice(0, 60).join("");
  return slug === "" || slug === TITLE_SLUG ? "imported" : slug;
}

/** Names each task's origin. A tracker's whole history would fill the plan, so its details may go. */
function trim(tasks: readonly ImportedTask[], losses: Losses): ImportedTask[] {
  const isLarge = tasks.reduce((bytes, task) => bytes + sizeOf(task), 0) > FILE_BYTES;
  return tasks.map((task) => {
    const whole = task.details ?? "";
    const isHistory = isLarge && task.box !== "open";
    const details = isHistory ? "" : clip(whole, MOST_DETAILS);
    if (details !== whole) {
      losses.add(
        isHistory ? "The details of a closed task, for their size" : "The end of long details",
        task.name,
      );
    }
    return { ...task, details: `${details}\n\nImported from ${task.name}.` };
  });
}

/** The files with these tasks added: `slug`, and `slug-2` and so on once that is full. */
async function fill(
  plan: LoadedPlan,
  slug: string,
  tasks: readonly ImportedTask[],
): Promise<Map<string, string>> {
  const bodies = new Map<string, string>();
  const rest = [...tasks];
  for (let part = 1; rest.length > 0; part++) {
    const name = part === 1 ? slug : `${slug}-${part}`;
    const body = bodyOf(plan, name);
    let bytes = Buffer.byteLength(body);
    const over = rest.findIndex((task) => (bytes += sizeOf(task)) > FILE_BYTES);
    const fitting = rest.splice(0, over === -1 ? rest.length : Math.max(over, body ? 0 : 1));
    await giveWay();
    if (fitting.length > 0) bodies.set(name, appendTasks(body, fitting));
  }
  return bodies;
}

function sizeOf({ text, details, steps = [] }: ImportedTask): number {
  const own = LINE_BYTES + Buffer.byteLength(text + (details ?? ""));
  return steps.reduce((bytes, step) => bytes + sizeOf(step), own);
}
