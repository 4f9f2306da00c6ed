import { isDeepStrictEqual } from "node:util";
import type { Presence as PresenceRow } from "@/lib/platform/db/generated/client";
import type { Workplace } from "@/lib/platform/operations/caller";
import { MAX_WORKING_SET } from "./operations";
import { normalisePath, normaliseRoot } from "./paths";
import { isProject, type Presence, ROOM_ROOT_PREFIX } from "./presence";

/** What one real call showed of an agent. A call may be reported in several parts. */
export interface Sighting {
  readonly agentId: string;
  readonly at: Date;
  /** How many calls it stands for. Only one part of each call counts. */
  readonly calls?: number;
  readonly workplace?: Workplace;
  /** The workplace is only where the agent's client was started. */
  readonly isStartFolder?: boolean;
  readonly host?: string;
  readonly room?: string;
  readonly wroteToRoom?: boolean;
  readonly editedPaths?: readonly string[];
  readonly declaration?: { readonly intent: string; readonly workingSet: readonly string[] };
  /** The collisions that it knows of from now on. */
  readonly toldOf?: readonly string[];
}

type Edit = { path: string; at: number };

/** All that is known of an agent since it last came into view. */
export type PresenceRecord = Omit<PresenceRow, "edits"> & { edits: Edit[] };

const NO_SIGNAL = { wroteAt: null, editedAt: null, edits: [], intent: null, declared: [] };

export function isAlive(record: PresenceRecord, now: Date, ttlMs: number): boolean {
  return now.getTime() - record.lastSeenAt.getTime() < ttlMs;
}

export function addSighting(
  before: PresenceRecord | undefined,
  sighting: Sighting,
  ttlMs: number,
): PresenceRecord {
  const { at, declaration, editedPaths } = sighting;
  const known = before && isAlive(before, at, ttlMs) ? before : newRecord(sighting);
  const record = { ...moveTo(known, sighting.workplace) };
  const worktrees = [record.callerRoot, record.root].filter((root) => root !== null);
  const relative = (paths: readonly string[]): string[] => [
    ...new Set(paths.map((path) => normalisePath(path, worktrees))),
  ];

  if (at > record.lastSeenAt) record.lastSeenAt = at;
  record.queryCount += sighting.calls ?? 0;
  record.host = sighting.host ?? record.host;
  record.room = sighting.room ?? record.room;
  if (sighting.wroteToRoom) record.wroteAt = at;
  if (sighting.toldOf) record.toldOf = [...sighting.toldOf];
  if (declaration) {
    record.intent = /^(read)?$/i.test(declaration.intent) ? null : declaration.intent;
    record.declared = relative(declaration.workingSet);
  }
  if (editedPaths) {
    const paths = relative(editedPaths);
    const older = record.edits.filter((edit) => !paths.includes(edit.path));
    const newer = paths.map((path) => ({ path, at: at.getTime() }));
    record.edits = [...newer, ...older].slice(0, MAX_WORKING_SET);
    record.editedAt = at;
  }
  return record;
}

/** One sighting for two in a row, if they differ in nothing but their time. */
export function mergeSightings(earlier: Sighting, later: Sighting): Sighting | undefined {
  const isRepeat = isDeepStrictEqual({ ...earlier, at: later.at, calls: later.calls }, later);
  return isRepeat ? { ...later, calls: (earlier.calls ?? 0) + (later.calls ?? 0) } : undefined;
}

function newRecord({ agentId, at }: Sighting): PresenceRecord {
  const nowhere = { root: null, callerRoot: null, projectId: null, host: null, room: null };
  const times = { firstSeenAt: at, lastSeenAt: at };
  return { agentId, ...nowhere, ...times, ...NO_SIGNAL, queryCount: 0, toldOf: [] };
}

/** What an agent did in one worktree is no reason to warn anybody in the next. */
function moveTo(record: PresenceRecord, workplace: Workplace | undefined): PresenceRecord {
  if (!workplace) return record;
  // A room stands in for a place that the call did not name, so it displaces no known one.
  if (isProject(record.root) && !isProject(workplace.root)) return record;
  const root = normaliseRoot(workplace.root);
  const worktree = normaliseRoot(workplace.callerRoot ?? root);
  const callerRoot = worktree === root ? null : worktree;
  const hasMoved =
    record.root !== null && (record.root !== root || record.callerRoot !== callerRoot);
  const projectId = workplace.projectId ?? (record.root === root ? record.projectId : null);
  return { ...record, ...(hasMoved && NO_SIGNAL), root, callerRoot, projectId };
}

/** Whether it is editing files or has said that it will, as opposed to writing to a room. */
export function touchesFiles(record: PresenceRecord, now: Date, ttlMs: number): boolean {
  return record.intent !== null || now.getTime() - (record.editedAt?.getTime() ?? 0) < ttlMs;
}

export function toPresence(record: PresenceRecord, now: Date, ttlMs: number): Presence {
  const isRecent = (at: number): boolean => now.getTime() - at < ttlMs;
  const editedAt = record.editedAt?.getTime() ?? 0;
  const observedAt = Math.max(editedAt, record.wroteAt?.getTime() ?? 0);
  const edited = record.edits.filter((edit) => isRecent(edit.at)).map((edit) => edit.path);
  return {
    agent_id: record.agentId,
    root: record.root ?? `${ROOM_ROOT_PREFIX}${record.room ?? ""}`,
    caller_root: record.callerRoot,
    project_id: record.projectId ?? undefined,
    host: record.host,
    first_seen_ms: record.firstSeenAt.getTime(),
    last_seen_ms: record.lastSeenAt.getTime(),
    query_count: record.queryCount,
    mutation: {
      ...(isRecent(observedAt) && {
        observed_at_ms: observedAt,
        observed: observedAt === editedAt ? "edit" : "room",
      }),
      ...(record.intent !== null && { declared_intent: record.intent }),
    },
    room: record.room,
    working_set: [...new Set([...edited, ...record.declared])],
  };
}
