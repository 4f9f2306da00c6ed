import { composeRevision, openDestinations, type Save, saveFiles } from "@/lib/modules/memory";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { PlanContext, Remark } from "../context";
import { type Box, withBox } from "../format/checklist";
import { setBox } from "../format/write-tasks";
import type { TaskNode } from "../outline";
import { planKey } from "../plan";
import { type LoadedPlan, reloadPlan } from "./load-plan";

/** Writes files, given by slug, all or none. Needs the room's lock, and gives the plan as it then is. */
export async function saveBodies(
  context: PlanContext,
  plan: LoadedPlan,
  bodies: ReadonlyMap<string, string>,
  author: string,
  remark: Remark = {},
): Promise<LoadedPlan> {
  const changed = [...bodies]
    .map(([slug, body]) => ({ slug, body: body.replace(/\n$/, "") }))
    .filter(({ slug, body }) => `${body}\n` !== bodyOf(plan, slug));
  const saves = (await openFiles(context, plan, changed)).map((file) => ({
    ...file,
    author,
    bytes: composeRevision(file, file.body, author),
  }));
  return save(context, plan, saves, remark);
}

/** Changes one character of the task's file. Needs the room's lock. */
export async function saveBox(
  context: PlanContext,
  plan: LoadedPlan,
  { uid, slug, item }: TaskNode,
  box: Box,
  author: string,
  remark: Remark,
): Promise<LoadedPlan> {
  const saves = (await openFiles(context, plan, [{ slug }])).flatMap((file) => {
    if (!file.current) return [];
    // For its effect: the new body's tasks are then known without parsing it.
    withBox(file.current.source.note.body, item, box);
    return { ...file, author, bytes: setBox(file.current.source, item, box) };
  });
  return save(context, plan, saves, { ...remark, uid });
}

/** With its final newline; empty where there is no such file. */
export function bodyOf({ outline }: LoadedPlan, slug: string): string {
  const body = outline.files.find((file) => file.slug === slug)?.body;
  return body ? `${body}\n` : "";
}

/** A file that was saved by hand between the plan's reading and its writing. */
export class FileChanged extends HallError {
  constructor(file: string) {
    super("conflict", `${file} is being edited. Try again.`, { code: "file_changed" });
  }
}

async function openFiles<File extends { slug: string }>(
  context: PlanContext,
  { room, memories }: LoadedPlan,
  files: readonly File[],
): Promise<(File & Omit<Save, "bytes" | "author">)[]> {
  const keyed = files.map((file) => ({ ...file, key: planKey(file.slug) }));
  const opened = await openDestinations(context, room, keyed);
  for (const { key, file, current } of opened) {
    if (current?.row.hash !== memories.find((row) => row.key === key)?.hash) {
      throw new FileChanged(file);
    }
  }
  return opened;
}

async function save(
  context: PlanContext,
  plan: LoadedPlan,
  saves: readonly Save[],
  remark: Remark,
): Promise<LoadedPlan> {
  if (saves.length === 0) return plan;
  context.remarks.set(plan.room.id, remark);
  try {
    await saveFiles(context, plan.room, saves);
  } finally {
    context.remarks.delete(plan.room.id);
  }
  return reloadPlan(context, plan.room);
}
