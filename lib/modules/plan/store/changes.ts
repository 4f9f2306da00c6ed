import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import type { LogEntry } from "@/lib/platform/events";
import { clip } from "@/lib/platform/text/one-line";
import { idOf, type TaskNode } from "../outline";
import { type PlanChange, planChanged, type TaskChange } from "../plan";
import { ownersOf, type PlanState } from "../state";
import { writeJournal } from "./journal";

/** The log is kept for good, so an entry does not repeat a whole large file. */
const MOST_CHANGES = 100;
const MOST_CHARACTERS = 500;

/** One thing that happened to a task. */
export interface Change extends Pick<TaskChange, "kind" | "was" | "actor" | "holder" | "to"> {
  readonly task: TaskNode;
  readonly note?: string | null;
}

interface News {
  readonly changes: readonly Change[];
  /** Those that go into their tasks' journals; all of them unless given. */
  readonly journal?: readonly Change[];
  /** The tasks that this made ready. */
  readonly ready?: readonly TaskNode[];
  readonly resumed?: PlanChange["resumed"];
}

/** Puts changes into their tasks' journals and on the room's stream. */
export async function recordNews(
  tx: Transaction,
  plan: PlanState,
  { changes, journal = changes, ready = [], resumed = [] }: News,
): Promise<void> {
  await writeJournal(tx.db, plan.room, journal);
  if (changes.length + ready.length === 0) return announcePlan(tx, plan.room);

  const listed = changes.filter(({ holder }, index) => index < MOST_CHANGES || holder);
  const offered = ready.slice(0, MOST_CHANGES).map((task) => ({
    uid: task.uid,
    text: asAnnounced(task.item.text),
    title: asAnnounced(task.item.title),
    owners: [...ownersOf(plan, task)],
  }));
  tx.publish(
    planChanged.entry({
      room_name: plan.room.name,
      at: new Date().toISOString(),
      tasks: listed.map(presentChange),
      ready: offered.length > 0 ? offered : undefined,
      resumed: resumed.length > 0 ? resumed : undefined,
    }),
  );
}

/** For a change that is no news, but that pages must read again. */
export function announcePlan(tx: Transaction, { name }: Pick<Room, "name">): void {
  tx.publish(planChanged.entry({ room_name: name }));
}

function presentChange({ task, was, note, ...change }: Change): TaskChange {
  const { kind, actor, holder } = change;
  return {
    ...change,
    uid: task.uid,
    id: idOf(task),
    text: asAnnounced(task.item.text),
    title: asAnnounced(task.item.title),
    by: (kind === "released" ? holder : actor) ?? holder ?? "",
    was: was && asAnnounced(was),
    note: note ? asAnnounced(note) : undefined,
  };
}

export function asAnnounced(text: string): string {
  return clip(text, MOST_CHARACTERS);
}

/** Newest first. Entries that name no task, as for a new title, are left out. */
export async function readPlanChanges(
  { db }: Context,
  room: string,
  { before = Number.MAX_SAFE_INTEGER, limit = 100 }: { before?: number; limit?: number } = {},
): Promise<PlanChange[]> {
  const entries = await db.query<Pick<LogEntry, "id" | "type" | "data">>(Prisma.sql`
    SELECT id::float8, type, data FROM log_entries
    WHERE room = ${room} AND type = ${planChanged.type} AND id < ${before}::float8::bigint
      AND strpos(data, '"tasks":') > 0
    ORDER BY log_entries.id DESC LIMIT ${limit}`);

  return entries.flatMap((entry) => {
    const { at, tasks, ready, resumed } = planChanged.read(entry) ?? {};
    return at && tasks ? { seq: entry.id, at, tasks, ready, resumed } : [];
  });
}
