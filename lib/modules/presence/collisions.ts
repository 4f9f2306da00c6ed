import { overlaps, type Scope, toScope } from "./paths";
import { type Collision, isProject, isSameProject, type Presence, type Roster } from "./presence";

const MAX_PATHS_NAMED = 20;

/** Collisions are never stored: this is the whole rule, for the server and for its clients. */
export function deriveCollisions(presences: readonly Presence[]): Collision[] {
  const writers = presences
    .filter((presence) => hasMutationSignal(presence) && isProject(presence.root))
    .sort((a, b) => a.agent_id.localeCompare(b.agent_id));
  const collisions = teamsOf(writers).flatMap((team) => [
    ...sharedWorktrees(team),
    ...declaredOverlaps(team),
  ]);
  return groupBy(collisions, ({ reason, agent_ids }) => [reason, ...agent_ids].join("\n")).map(
    ([first]) => first,
  );
}

/** The agents of each project. One that sent no id is in every project that is at its path. */
function teamsOf(writers: readonly Presence[]): Presence[][] {
  const groups = groupBy(writers, (writer) => writer.project_id ?? writer.root);
  const named = groups.filter(([first]) => first.project_id);
  const teams = named.map((group) =>
    writers.filter((writer) => group.some((member) => isSameProject(member, writer))),
  );
  return [...teams, ...groups.filter(([first]) => !teams.some((team) => team.includes(first)))];
}

/** A server that sends collisions is right. Without them, only a shared worktree can be known. */
export function collisionsOf(roster: Roster): Collision[] {
  return (
    roster.collisions ??
    deriveCollisions(roster.presences).filter(({ reason }) => reason === "same_worktree")
  );
}

function hasMutationSignal({ mutation }: Presence): boolean {
  return mutation.observed_at_ms != null || Boolean(mutation.declared_intent);
}

function worktreeOf(presence: Presence): string {
  return presence.caller_root ?? presence.root;
}

/** An agent that named no machine could be on any. */
function shareHost(a: Presence, b: Presence): boolean {
  return !a.host || !b.host || a.host === b.host;
}

function shareWorktree(a: Presence, b: Presence): boolean {
  return worktreeOf(a) === worktreeOf(b) && shareHost(a, b);
}

function shareClone(a: Presence, b: Presence): boolean {
  return a.root === b.root && shareHost(a, b);
}

function sharedWorktrees(team: readonly Presence[]): Collision[] {
  return groupBy(team, worktreeOf).flatMap((sharing) => {
    const named = sharing.filter((writer) => writer.host);
    const onePerMachine = groupBy(named, (writer) => writer.host).map(([first]) => first);
    const anchors = onePerMachine.length > 0 ? onePerMachine : [sharing[0]];
    return anchors.flatMap((anchor) => {
      const writers = sharing.filter((writer) => shareWorktree(anchor, writer));
      if (writers.length < 2) return [];
      return {
        brain_root: anchor.root,
        caller_root: worktreeOf(anchor) === anchor.root ? null : anchor.caller_root,
        agent_ids: writers.map((writer) => writer.agent_id),
        reason: "same_worktree" as const,
        ...(haveSeparateFiles(writers) && { separate_files: true }),
      };
    });
  });
}

/** A writer that has named no files could be in any. */
function haveSeparateFiles(writers: readonly Presence[]): boolean {
  const sets = writers.map((writer) => (writer.working_set ?? []).map(toScope));
  return sets.every(
    (one, index) =>
      one.length > 0 &&
      sets.slice(index + 1).every((other) => meetingPaths(one, other).length === 0),
  );
}

function declaredOverlaps(team: readonly Presence[]): Collision[] {
  const scoped = team.map((writer) => ({
    writer,
    scopes: (writer.working_set ?? []).map(toScope),
  }));
  return scoped.flatMap((one, index) =>
    scoped.slice(index + 1).flatMap((other) => {
      if (shareWorktree(one.writer, other.writer)) return [];
      const paths = meetingPaths(one.scopes, other.scopes);
      if (paths.length === 0) return [];
      return {
        brain_root: one.writer.root,
        caller_root: null,
        agent_ids: [one.writer.agent_id, other.writer.agent_id],
        reason: "declared_overlap" as const,
        paths,
        ...(!shareClone(one.writer, other.writer) && { merge: "untried" as const }),
      };
    }),
  );
}

/** Of each overlapping pair, the one that says more exactly where. */
function meetingPaths(one: readonly Scope[], other: readonly Scope[]): string[] {
  const paths = new Set<string>();
  for (const a of one) {
    for (const b of other) {
      if (overlaps(a, b)) paths.add((exactness(b) > exactness(a) ? b : a).path);
      if (paths.size === MAX_PATHS_NAMED) return [...paths].sort();
    }
  }
  return [...paths].sort();
}

function exactness({ segments }: Scope): number {
  return segments.reduce((sum, segment) => sum + (segment.matches ? 0.5 : 1), 0);
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}
