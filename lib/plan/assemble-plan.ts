import { LRUCache } from "lru-cache";
import type { Claim } from "@/lib/db/generated/client";
import { nameOf } from "@/lib/memory/key";
import type { MemoryRow } from "@/lib/memory/memory-rows";
import { type ChecklistItem, findTasks } from "./checklist";
import { type Plan, type PlanFile, type Task, taskId, TITLE_SLUG } from "./plan";
import { readTitle } from "./title";

/** Every tick and briefing reads the plan, and it seldom changes between them. */
const parsedByHash = new LRUCache<string, readonly ChecklistItem[]>({ max: 256 });

export function assemblePlan(
  room: string,
  rows: readonly MemoryRow[],
  claims: readonly Claim[],
): Plan {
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
