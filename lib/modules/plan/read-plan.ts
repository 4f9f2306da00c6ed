import { LRUCache } from "lru-cache";
import {
  type Current,
  type MemoryRow,
  readFolder,
  syncFolder,
  withMemoryFiles,
} from "@/lib/modules/memory";
import { nameOf } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { Claim } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type ChecklistItem, findTasks } from "./checklist";
import { findLiveClaims } from "./claims";
import type { PlanContext } from "./handlers";
import { type Plan, PLAN_FOLDER, type PlanFile, type Task, taskId, TITLE_SLUG } from "./plan";

/** As the files are now. It takes the room's lock if they have changed, so do not hold it. */
export async function readPlan(context: PlanContext, room: Room): Promise<Plan> {
  const rows = await readFolder(context, room, PLAN_FOLDER);
  return assemblePlan(room.name, rows, await findLiveClaims(context, room));
}

/** Runs `work` on the plan while no other caller can change its files or claims. */
export async function withPlan<T>(
  context: PlanContext,
  room: Room,
  work: (plan: Plan, files: readonly Current[]) => Promise<T>,
): Promise<T> {
  return withMemoryFiles(context, room, async () => {
    const files = await syncFolder(context, room, PLAN_FOLDER);
    const rows = files.map(({ row }) => row);
    return work(assemblePlan(room.name, rows, await findLiveClaims(context, room)), files);
  });
}

/** Every tick and briefing reads the plan, and it seldom changes between them. */
const parsedByHash = new LRUCache<string, readonly ChecklistItem[]>({ max: 256 });

function assemblePlan(room: string, rows: readonly MemoryRow[], claims: readonly Claim[]): Plan {
  const titleRow = rows.find(({ key }) => nameOf(key) === TITLE_SLUG);
  const files = rows
    .filter((row) => row !== titleRow)
    .map((row) => assembleFile(row, claims))
    .sort((a, b) => a.slug.localeCompare(b.slug, "en", { numeric: true }));
  const tasks = files.flatMap((file) => file.tasks);
  const doneCount = tasks.filter(({ done }) => done).length;
  return {
    room,
    title: readTitle(titleRow?.body ?? ""),
    files,
    tasks,
    open_count: tasks.length - doneCount,
    done_count: doneCount,
  };
}

export function toTask(
  { slug, line, text, done }: Pick<Task, "slug" | "line" | "text" | "done">,
  claim?: Pick<Claim, "handle" | "expiresAt">,
): Task {
  return {
    id: taskId({ slug, line }),
    slug,
    line,
    text,
    done,
    claimed_by: claim?.handle ?? null,
    claim_expires_at: claim?.expiresAt.toISOString() ?? null,
  };
}

function assembleFile(row: MemoryRow, claims: readonly Claim[]): PlanFile {
  const slug = nameOf(row.key);
  const claimsByLine = new Map(
    claims.filter((claim) => claim.slug === slug).map((claim) => [claim.line, claim]),
  );
  const tasks = parse(row).map((item) => {
    const claim = claimsByLine.get(item.line);
    // The claims may have been read after an edit that the row was read before.
    return toTask({ ...item, slug }, claim?.text === item.text ? claim : undefined);
  });
  return { slug, title: row.title ?? slug, content: row.body, tasks };
}

function parse({ hash, body }: MemoryRow): readonly ChecklistItem[] {
  const items = parsedByHash.get(hash) ?? findTasks(body);
  parsedByHash.set(hash, items);
  return items;
}

export interface TaskReference {
  readonly id: string;
  readonly expect_text?: string | null;
}

export function requireTask(plan: Plan, { id, expect_text }: TaskReference): Task {
  const task = plan.tasks.find((candidate) => candidate.id === id);
  const expected = expect_text?.trim();
  if (task && (expected === undefined || task.text === expected)) return task;

  const moved = nearest(
    plan.tasks.filter(({ text }) => text === expected),
    id,
  );
  if (moved) {
    const detail = `"${moved.text}" has moved from ${id} to ${moved.id}. Retry with that id.`;
    throw new HallError("conflict", detail, { code: "task_moved", id: moved.id, task: moved });
  }
  if (task) {
    const detail = `Task ${id} now reads "${task.text}", and no task reads "${expected}". Read the plan again.`;
    throw new HallError("conflict", detail, { code: "task_changed", task });
  }
  const detail = `There is no task ${id} in "${plan.room}". Ids look like tasks:3 and change when lines move; read the plan again.`;
  throw new HallError("not_found", detail);
}

/** Of tasks that read the same, the closest in the file that the id names. */
function nearest(tasks: readonly Task[], id: string): Task | undefined {
  const colon = id.lastIndexOf(":");
  const [slug, line] = [id.slice(0, colon), Number(id.slice(colon + 1))];
  const inFile = tasks.filter((task) => task.slug === slug);
  return inFile.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0] ?? tasks[0];
}

const HEADING_MARK = /^\s*#{1,6}[ \t]+(?=\S)/;

/** The first line that is not empty, without the mark of a heading. */
export function readTitle(body: string): string | null {
  const line = body.split("\n").find((candidate) => candidate.trim() !== "");
  return line?.replace(HEADING_MARK, "").trim() ?? null;
}

/** Keeps the rest of the file, and a heading a heading. */
export function replaceTitle(body: string, title: string): string {
  const lines = body.split("\n");
  const index = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ""),
  );
  const mark = HEADING_MARK.exec(lines[index] ?? "")?.[0] ?? "";
  return lines.with(index, mark + title.replace(HEADING_MARK, "")).join("\n");
}
