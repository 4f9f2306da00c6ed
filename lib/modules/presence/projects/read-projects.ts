import { findClaimedTasks } from "@/lib/modules/plan";
import type { Visit } from "@/lib/platform/db/generated/client";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import { normaliseRoot } from "../paths";
import { isSameProject, placeName, type ProjectAddress } from "../presence";
import type { PresenceContext } from "../service";
import {
  type CloneRecord,
  type ConflictRecord,
  isInView,
  projectKeyOf,
  readClones,
  readConflicts,
} from "./clones";
import type { HeldTask } from "./describe-conflict";
import { readQueues } from "./landing-turns";
import type { BranchState, Clone, Conflict, Worktree } from "./project";
import { agentsIn, type Place, visitOf } from "./visits";

/** Who works where and on what, as far as a caller may know. */
export interface Team {
  agentsAt(place: Place): string[];
  taskOf(agentId: string): HeldTask | undefined;
}

export async function readTeam(context: PresenceContext, grant: Grant | undefined): Promise<Team> {
  const visits = await readVisits(context, grant);
  return {
    agentsAt: (place) => agentsIn(place, visits, Date.now(), context.presence.ttlMs),
    taskOf: await readHeldTasks(context, grant),
  };
}

export async function readVisits(
  { db, presence }: PresenceContext,
  grant: Grant | undefined,
): Promise<Visit[]> {
  const live = await presence.records(new Date());
  const stored = await db.cached(["visits"], "visits", () => db.prisma.visit.findMany());
  const visits = new Map<string, Visit>(stored.map((visit) => [visit.id, visit]));
  // The latest sightings may not be written yet.
  for (const visit of live.flatMap((record) => visitOf(record) ?? [])) {
    visits.set(visit.id, {
      ...visit,
      editedAt: visit.editedAt ?? visits.get(visit.id)?.editedAt ?? null,
    });
  }
  return [...visits.values()].filter(
    ({ room, agentId }) => reachesRoom(grant, room) || agentId === grant?.handle,
  );
}

/** An agent's open mission, else the task that it has claimed. */
export async function readHeldTasks(
  context: PresenceContext,
  grant: Grant | undefined,
): Promise<Team["taskOf"]> {
  const { db } = context;
  const missions = await db.cached(["missions"], "missions", () => db.prisma.mission.findMany());
  const claims = (await findClaimedTasks(context)).filter(({ room }) => reachesRoom(grant, room));
  return (agentId) => {
    const claim = claims.find(({ handle }) => handle === agentId);
    const title = missions.find((mission) => mission.agentId === agentId)?.task ?? claim?.text;
    return title === undefined ? undefined : { uid: claim?.uid, title };
  };
}

/** The clones and conflicts in view, of one project or of all. */
export async function readProjects(
  context: PresenceContext,
  grant: Grant | undefined,
  project?: Partial<ProjectAddress>,
): Promise<{ clones: Clone[]; conflicts: Conflict[] }> {
  const wanted = {
    project_id: project?.project_id,
    root: project?.root && normaliseRoot(project.root),
  };
  const isWanted = ({ root, projectId }: CloneRecord): boolean =>
    !(wanted.root ?? wanted.project_id) || isSameProject(wanted, { root, project_id: projectId });

  const inView = (await readClones(context)).filter((clone) => isInView(clone, grant));
  const clones = inView.filter(isWanted);
  if (clones.length === 0) return { clones: [], conflicts: [] };

  const team = await readTeam(context, grant);
  const queues = await readQueues(context);
  const records = (await readConflicts(context)).filter(({ sides }) =>
    sides.some((side) => clones.some(({ id }) => id === side.clone)),
  );
  return {
    clones: clones.map((clone) => toClone(clone, records, team, queues)),
    conflicts: records.flatMap((record) => toConflict(record, inView, team) ?? []),
  };
}

/** Undefined unless the clones of both sides are among those given. */
export function toConflict(
  record: ConflictRecord,
  clones: readonly CloneRecord[],
  team: Team,
): Conflict | undefined {
  const homes = record.sides.map((side) => clones.find(({ id }) => id === side.clone));
  const [first, second] = homes;
  if (!first || !second) return undefined;

  const sides = record.sides.map(({ branch, worktree }, index) => {
    const { host } = index === 0 ? first : second;
    return { branch, worktree, host, ...holdersOf(team, host, worktree) };
  });
  return {
    id: record.id,
    brain_root: first.root,
    project_id: first.projectId,
    room: record.room,
    branches: sides.map(({ branch }) => branch),
    agent_ids: [...new Set(sides.flatMap(({ agents }) => agents))],
    sides,
    tried: record.tried,
    files: record.files,
    since_ms: record.since.getTime(),
    checked_ms: Math.min(first.reportedAt.getTime(), second.reportedAt.getTime()),
  };
}

function holdersOf(
  team: Team,
  host: string,
  path: string | null,
): { agents: string[]; task: string | null } {
  const agents = path === null ? [] : team.agentsAt({ host, path });
  return { agents, task: agents.map((agent) => team.taskOf(agent)?.title).find(Boolean) ?? null };
}

function toClone(
  clone: CloneRecord,
  conflicts: readonly ConflictRecord[],
  team: Team,
  queues: ReadonlyMap<string, string[]>,
): Clone {
  const { id, root, host, room, base, projectId: project_id } = clone;
  return {
    ...{ id, project_id, name: placeName(root), root, host, room, base },
    reported_ms: clone.reportedAt.getTime(),
    worktrees: clone.worktrees.map((worktree) => ({
      ...worktree,
      state: stateOf(worktree, clone, conflicts),
      ...holdersOf(team, host, worktree.path),
    })),
    landing: queues.get(projectKeyOf({ root, host, project_id })) ?? [],
  };
}

/** Of two branches that conflict only with each other, either may land first. */
function stateOf(
  worktree: Worktree,
  clone: CloneRecord,
  conflicts: readonly ConflictRecord[],
): BranchState {
  if (worktree.branch !== null && worktree.branch === clone.base) return "base";
  const own = conflicts.filter(
    ({ tried, sides }) =>
      tried && sides.some((side) => side.clone === clone.id && side.worktree === worktree.path),
  );
  const isSettled = worktree.uncommitted.length === 0 && !worktree.under_way;
  const isAgainstBase = own.some(({ sides }) => sides.some(({ branch }) => branch === clone.base));

  if (isSettled && worktree.ahead > 0 && !isAgainstBase) return "ready";
  if (own.length > 0) return "conflict";
  return isSettled ? "idle" : "working";
}
