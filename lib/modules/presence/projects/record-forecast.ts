import { isDeepStrictEqual } from "node:util";
import type { Transaction } from "@/lib/platform/bus/bus";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { NewLogEntry } from "@/lib/platform/events";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import type { Grant } from "@/lib/platform/operations/grant";
import { normaliseRoot } from "../paths";
import type { PresenceContext } from "../service";
import type { PresenceRecord } from "../sighting";
import {
  type CloneRecord,
  cloneIdOf,
  type ConflictRecord,
  isInView,
  projectEntry,
  readClones,
  readConflicts,
} from "./clones";
import { compareClones, type FoundConflict, toFoundConflict } from "./derive-conflicts";
import { explainConflict } from "./describe-conflict";
import type { reportForecast } from "./operations";
import { conflictCleared, conflictFound } from "./project";
import { readHeldTasks, readTeam, toConflict } from "./read-projects";
import { sweepVisits } from "./visits";

type Report = ParsedInputOf<typeof reportForecast>;

/** A report that is older than the last by more than this comes from a clock that was set back. */
const OVERTAKEN_WITHIN_MS = 60_000;

/** A clone that nobody has reported for this long is probably gone. */
const KEEP_MS = 14 * 86_400_000;

/** Replaces a clone's worktrees and conflicts, and tells each agent what is new to it. */
export function recordForecast(
  context: PresenceContext,
  report: Report,
  grant: Grant | undefined,
): Promise<void> {
  return context.db.withLock("forecasts", async () => {
    const known = await readClones(context);
    const before = known.find(({ id }) => id === cloneIdOf(report));
    if (before?.room && !isInView(before, grant)) {
      throw new HallError(
        "forbidden",
        "That clone works in a room that this token does not reach.",
        { code: "wrong_room" },
      );
    }
    const lateByMs = (before?.observedAt.getTime() ?? 0) - report.observed_ms;
    if (lateByMs > 0 && lateByMs < OVERTAKEN_WITHIN_MS) return;

    const clone = toCloneRecord(report, before, grant);
    // Where tokens are asked for, what one room's clone changes is not for another room to hear.
    const others = known.filter(
      (other) => other !== before && (!grant || other.room === clone.room),
    );
    const stored = await conflictsOf(context, [clone.id]);
    const { records, news } = await announce(
      context,
      findConflicts(report, clone, others),
      stored,
      [clone, ...others],
      grant,
    );
    const changed = records.filter(
      (record) => !stored.some((old) => isDeepStrictEqual(old, record)),
    );
    const cleared = stored.filter((old) => !records.some(({ id }) => id === old.id));
    const isSame = isDeepStrictEqual(
      [before?.base, before?.worktrees],
      [clone.base, clone.worktrees],
    );

    await context.bus.transact(async (tx) => {
      await tx.db.clone.upsert({ where: { id: clone.id }, create: clone, update: clone });
      for (const record of changed) {
        await tx.db.conflict.upsert({ where: { id: record.id }, create: record, update: record });
      }
      await clear(tx, cleared);
      for (const entry of news) tx.publish(entry);
      if (!isSame || changed.length + cleared.length > 0) tx.publish(projectEntry(clone.room));
    });

    const gone = before?.worktrees.filter(
      ({ path }) => !clone.worktrees.some((kept) => kept.path === path),
    );
    if (gone?.length) {
      const where = { host: clone.host, path: { in: gone.map(({ path }) => path) } };
      await context.db.prisma.visit.deleteMany({ where });
    }
  });
}

function toCloneRecord(
  report: Report,
  before: CloneRecord | undefined,
  grant: Grant | undefined,
): CloneRecord {
  const onlyRoom = grant?.rooms?.length === 1 ? grant.rooms[0] : undefined;
  return {
    id: cloneIdOf(report),
    host: report.host,
    root: normaliseRoot(report.root),
    projectId: report.project_id ?? null,
    room: report.room ?? onlyRoom ?? before?.room ?? null,
    reporter: grant?.handle ?? null,
    base: report.base,
    worktrees: report.worktrees.map((worktree) => ({
      ...worktree,
      path: normaliseRoot(worktree.path),
    })),
    unpushed: report.unpushed,
    observedAt: new Date(report.observed_ms),
    reportedAt: new Date(),
  };
}

/** Those that git found in the clone, and the files that it shares with other clones. */
function findConflicts(
  report: Report,
  clone: CloneRecord,
  others: readonly CloneRecord[],
): FoundConflict[] {
  const own = report.conflicts.map(({ branches, worktrees, tried, files }) => {
    const sides = branches.map((branch, index) => {
      const worktree = worktrees[index];
      return { clone: clone.id, branch, worktree: worktree ? normaliseRoot(worktree) : null };
    });
    return toFoundConflict(sides, tried, files);
  });
  const siblings = others.filter(
    ({ projectId }) => projectId !== null && projectId === clone.projectId,
  );
  const found = [...own, ...siblings.flatMap((other) => compareClones(clone, other))];
  return [...new Map(found.map((conflict) => [conflict.id, conflict])).values()];
}

/** An agent hears of a conflict once, and again only when another file joins it. */
async function announce(
  context: PresenceContext,
  found: readonly FoundConflict[],
  stored: readonly ConflictRecord[],
  clones: readonly [CloneRecord, ...CloneRecord[]],
  grant: Grant | undefined,
): Promise<{ records: ConflictRecord[]; news: NewLogEntry[] }> {
  if (found.length === 0) return { records: [], news: [] };
  const [{ room }] = clones;
  const team = await readTeam(context, undefined);
  const taskOf = await readHeldTasks(
    context,
    grant && { role: "member", rooms: room ? [room] : [] },
  );
  const presences = await context.presence.records(new Date());
  const news: NewLogEntry[] = [];

  const records = found.map((one) => {
    const old = stored.find(({ id }) => id === one.id);
    const record = {
      ...one,
      room: old ? old.room : room,
      since: old?.since ?? new Date(),
      told: [...(old?.told ?? [])],
    };
    const conflict = toConflict(record, clones, team);

    for (const agentId of conflict?.agent_ids ?? []) {
      const untold = one.files
        .map(({ path }) => `${agentId}\n${path}`)
        .filter((key) => !record.told.includes(key));
      if (!conflict || untold.length === 0) continue;
      record.told.push(...untold);

      const from = conflict.agent_ids.find((other) => other !== agentId) ?? null;
      if (!old && !one.tried && hasHeardOfOverlap(presences, agentId, from)) continue;
      const text = explainConflict(conflict, agentId, taskOf);
      const item = {
        room: record.room,
        conflict_id: one.id,
        agent_id: agentId,
        from,
        tried: one.tried,
        text,
      };
      news.push(conflictFound.entry(item, { room: record.room ?? undefined }));
    }
    return record;
  });
  return { records, news };
}

/** A collision's notice has said all that an untried conflict could. */
function hasHeardOfOverlap(
  presences: readonly PresenceRecord[],
  agentId: string,
  other: string | null,
): boolean {
  return presences.some(
    (one) => one.agentId === agentId && one.toldOf.includes(`declared_overlap ${other}`),
  );
}

async function conflictsOf(
  context: PresenceContext,
  cloneIds: readonly string[],
): Promise<ConflictRecord[]> {
  const all = await readConflicts(context);
  return all.filter(({ sides }) => sides.some(({ clone }) => cloneIds.includes(clone)));
}

async function clear(tx: Transaction, conflicts: readonly ConflictRecord[]): Promise<void> {
  if (conflicts.length === 0) return;
  await tx.db.conflict.deleteMany({ where: { id: { in: conflicts.map(({ id }) => id) } } });
  for (const { id, room } of conflicts) {
    tx.publish(conflictCleared.entry({ conflict_id: id }, { room: room ?? undefined }));
  }
}

/** Resolves to how many clones there were to forget. */
export function forgetClones(
  context: PresenceContext,
  isChosen: (clone: CloneRecord) => boolean,
): Promise<number> {
  return context.db.withLock("forecasts", async () => {
    const ids = (await readClones(context)).filter(isChosen).map(({ id }) => id);
    if (ids.length === 0) return 0;
    const conflicts = await conflictsOf(context, ids);
    await context.bus.transact(async (tx) => {
      await tx.db.clone.deleteMany({ where: { id: { in: ids } } });
      await clear(tx, conflicts);
      tx.publish(projectEntry());
    });
    return ids.length;
  });
}

/** A project that goes on without the room is reported again by its next forecast. */
export async function forgetProjectsIn(context: PresenceContext, room: string): Promise<void> {
  await forgetClones(context, (clone) => clone.room === room);
  await context.db.prisma.visit.deleteMany({ where: { room } });
  await context.db.prisma.projectRoom.deleteMany({ where: { room } });
}

export async function sweepProjects(context: PresenceContext): Promise<void> {
  const { prisma } = context.db;
  const longAgo = new Date(Date.now() - KEEP_MS);
  await forgetClones(context, ({ reportedAt }) => reportedAt < longAgo);
  await sweepVisits(context, longAgo);
  await prisma.landingTicket.deleteMany({ where: { expiresAt: { lte: new Date() } } });
}
