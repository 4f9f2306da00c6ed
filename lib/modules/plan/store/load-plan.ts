import {
  isFresh,
  isProblem,
  listFolder,
  type MemoryRow,
  readFolder,
  readNoteFile,
  selectFolder,
  syncFolder,
  withMemoryFiles,
} from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import { type Claim, Prisma, type TaskBlock } from "@/lib/platform/db/generated/client";
import type { PlanContext } from "../context";
import { foldHandle } from "../format/mentions";
import type { Outline } from "../outline";
import { PLAN_FOLDER, type PlanWarning } from "../plan";
import type { Block, PlanState } from "../state";
import { completeOutline, readOutline } from "./plan-index";

export interface LoadedPlan extends PlanState {
  /** The plan's files, with the title's. */
  readonly memories: readonly MemoryRow[];
  /** Also the claims that have lapsed and are not yet swept. */
  readonly claimRows: readonly Claim[];
}

/** As the files are now. It takes the room's lock if they have changed, so do not hold it. */
export async function loadPlan(context: PlanContext, room: Room): Promise<LoadedPlan> {
  const memories = await readFolder(context, room, PLAN_FOLDER);
  const { outline, unindexed } = await readOutline(context, room, memories);
  if (unindexed.length > 0) return withPlan(context, room, async (plan) => plan);
  return withState(context, room, memories, outline);
}

/** Runs `work` on the plan while no other caller can change its files or claims. */
export async function withPlan<T>(
  context: PlanContext,
  room: Room,
  work: (plan: LoadedPlan) => Promise<T>,
): Promise<T> {
  return withMemoryFiles(context, room, async () => {
    const memories = await selectFolder(context, room, PLAN_FOLDER);
    if (!isFresh(room, PLAN_FOLDER, memories)) await syncFolder(context, room, PLAN_FOLDER);
    return work(await reloadPlan(context, room));
  });
}

/** As it is indexed. Needs the room's lock. */
export async function reloadPlan(context: PlanContext, room: Room): Promise<LoadedPlan> {
  const memories = await selectFolder(context, room, PLAN_FOLDER);
  return withState(context, room, memories, await completeOutline(context, room, memories));
}

export function isLive({ expiresAt, isPaused }: Pick<Claim, "expiresAt" | "isPaused">): boolean {
  return isPaused || expiresAt.getTime() > Date.now();
}

async function withState(
  context: Context,
  room: Room,
  memories: readonly MemoryRow[],
  outline: Outline,
): Promise<LoadedPlan> {
  const { db } = context;
  await context.downtime.settle();

  const claimRows = await db.cached(["claims"], `claims ${room.id}`, () =>
    db.query<Claim>(Prisma.sql`
      SELECT id, room_id AS "roomId", uid, claimed_as AS "claimedAs", is_paused AS "isPaused", slug,
        line, text, handle, ttl_ms AS "ttlMs", expires_at AS "expiresAt"
      FROM claims WHERE room_id = ${room.id} ORDER BY id`),
  );
  const blockRows = await db.cached(["task_blocks"], `blocks ${room.id}`, () =>
    db.query<Omit<TaskBlock, "roomId">>(Prisma.sql`
      SELECT uid, key, reason FROM task_blocks WHERE room_id = ${room.id} ORDER BY uid, key`),
  );

  const blocks = new Map<string, Block[]>();
  for (const block of blockRows) blocks.set(block.uid, [...(blocks.get(block.uid) ?? []), block]);
  return {
    room,
    memories,
    outline,
    claimRows,
    claims: new Map(claimRows.filter(isLive).map((claim) => [claim.uid ?? "", claim])),
    blocks,
    knownNames: await findKnownNames(context, room, outline),
    unreadable: findUnreadable(room, memories),
  };
}

/** The person goes by these, whether or not they have ever called. */
const ALWAYS_KNOWN = ["owner", "human"];
const RECENT_MESSAGES = 500;

/** Everyone whom the Hall has met or expects. It is asked only if a task names one in mid-sentence. */
export async function findKnownNames(
  { db }: Context,
  room: Room,
  { tasks }: Outline,
): Promise<ReadonlySet<string>> {
  if (!tasks.some(({ item }) => item.mentioned.length > 0)) return new Set();

  const sources = ["presences", "seats", "tokens", "claims", "messages", "journal_entries"];
  const rows = await db.cached(sources, `known names ${room.id}`, () =>
    db.query<{ name: string | null }>(Prisma.sql`
      SELECT agent_id AS name FROM presences
      UNION SELECT handle FROM seats
      UNION SELECT handle FROM tokens
      UNION SELECT handle FROM claims
      UNION SELECT actor FROM journal_entries WHERE room_id = ${room.id}
      UNION (SELECT sender FROM messages WHERE room_id = ${room.id} ORDER BY seq DESC LIMIT ${RECENT_MESSAGES})
      ORDER BY name`),
  );
  return new Set([...ALWAYS_KNOWN, ...rows.map(({ name }) => foldHandle(name ?? ""))]);
}

function findUnreadable(room: Room, memories: readonly MemoryRow[]): PlanWarning[] {
  const { files, problems } = listFolder(room.dir, PLAN_FOLDER);
  const unindexed = [...files]
    .filter(([key]) => !memories.some((memory) => memory.key === key))
    .flatMap(([, file]) => readNoteFile(room.dir, file) ?? [])
    .filter(isProblem);
  return [...problems, ...unindexed].map(({ file, message }) => ({
    kind: "unreadable",
    message: `${file} could not be read, so its tasks are missing: it ${message}.`,
  }));
}
