import { isDeepStrictEqual } from "node:util";
import type { Presence as PresenceRow } from "@/lib/db/generated/client";
import type { Workplace } from "@/lib/operations/caller";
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
  readonly host?: string;
  readonly room?: string;
  readonly wroteToRoom?: boolean;
  readonly editedPaths?: readonly string[];
  readonly declaration?: { readonly intent: string; readonly workingSet: readonly string[] };
}

type Edit = { path: string; at: number };

/** All that is known of an agent since it last came into view. */
export type Trail = Omit<PresenceRow, "edits"> & { edits: Edit[] };

const NO_SIGNAL = { wroteAt: null, editedAt: null, edits: [], intent: null, declared: [] };

export function isAlive(trail: Trail, now: Date, ttlMs: number): boolean {
  return now.getTime() - trail.lastSeenAt.getTime() < ttlMs;
}

export function addSighting(before: Trail | undefined, sighting: Sighting, ttlMs: number): Trail {
  const { at, declaration, editedPaths } = sighting;
  const known = before && isAlive(before, at, ttlMs) ? before : newTrail(sighting);
  const trail = { ...moveTo(known, sighting.workplace) };
  const worktrees = [trail.callerRoot, trail.root].filter((root) => root !== null);
  const relative = (paths: readonly string[]): string[] => [
    ...new Set(paths.map((path) => normalisePath(path, worktrees))),
  ];

  if (at > trail.lastSeenAt) trail.lastSeenAt = at;
  trail.queryCount += sighting.calls ?? 0;
  trail.host = sighting.host ?? trail.host;
  trail.room = sighting.room ?? trail.room;
  if (sighting.wroteToRoom) trail.wroteAt = at;
  if (declaration) {
    trail.intent = /^(read)?$/i.test(declaration.intent) ? null : declaration.intent;
    trail.declared = relative(declaration.workingSet);
  }
  if (editedPaths) {
    const paths = relative(editedPaths);
    const older = trail.edits.filter((edit) => !paths.includes(edit.path));
    const newer = paths.map((path) => ({ path, at: at.getTime() }));
    trail.edits = [...newer, ...older].slice(0, MAX_WORKING_SET);
    trail.editedAt = at;
  }
  return trail;
}

/** One sighting for two in a row, if they differ in nothing but their time. */
export function mergeSightings(earlier: Sighting, later: Sighting): Sighting | undefined {
  const isRepeat = isDeepStrictEqual({ ...earlier, at: later.at, calls: later.calls }, later);
  return isRepeat ? { ...later, calls: (earlier.calls ?? 0) + (later.calls ?? 0) } : undefined;
}

function newTrail({ agentId, at }: Sighting): Trail {
  const nowhere = { root: null, callerRoot: null, host: null, room: null };
  const times = { firstSeenAt: at, lastSeenAt: at };
  return { agentId, ...nowhere, ...times, ...NO_SIGNAL, queryCount: 0, toldOf: [] };
}

/** What an agent did in one worktree is no reason to warn anybody in the next. */
function moveTo(trail: Trail, workplace: Workplace | undefined): Trail {
  if (!workplace) return trail;
  // A room stands in for a place that the call did not name, so it displaces no known one.
  if (isProject(trail.root) && !isProject(workplace.root)) return trail;
  const root = normaliseRoot(workplace.root);
  const worktree = normaliseRoot(workplace.callerRoot ?? root);
  const callerRoot = worktree === root ? null : worktree;
  const hasMoved = trail.root !== null && (trail.root !== root || trail.callerRoot !== callerRoot);
  return { ...trail, ...(hasMoved && NO_SIGNAL), root, callerRoot };
}

/** Whether it is editing files or has said that it will, as opposed to writing to a room. */
export function touchesFiles(trail: Trail, now: Date, ttlMs: number): boolean {
  return trail.intent !== null || now.getTime() - (trail.editedAt?.getTime() ?? 0) < ttlMs;
}

export function toPresence(trail: Trail, now: Date, ttlMs: number): Presence {
  const isRecent = (at: number): boolean => now.getTime() - at < ttlMs;
  const editedAt = trail.editedAt?.getTime() ?? 0;
  const observedAt = Math.max(editedAt, trail.wroteAt?.getTime() ?? 0);
  const edited = trail.edits.filter((edit) => isRecent(edit.at)).map((edit) => edit.path);
  return {
    agent_id: trail.agentId,
    root: trail.root ?? `${ROOM_ROOT_PREFIX}${trail.room ?? ""}`,
    caller_root: trail.callerRoot,
    host: trail.host,
    first_seen_ms: trail.firstSeenAt.getTime(),
    last_seen_ms: trail.lastSeenAt.getTime(),
    query_count: trail.queryCount,
    mutation: {
      ...(isRecent(observedAt) && {
        observed_at_ms: observedAt,
        observed: observedAt === editedAt ? "edit" : "room",
      }),
      ...(trail.intent !== null && { declared_intent: trail.intent }),
    },
    room: trail.room,
    working_set: [...new Set([...edited, ...trail.declared])],
  };
}
