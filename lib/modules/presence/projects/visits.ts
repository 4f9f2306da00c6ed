import type { Transaction } from "@/lib/platform/bus/bus";
import type { Context } from "@/lib/platform/context";
import type { Visit } from "@/lib/platform/db/generated/client";
import { normaliseRoot } from "../paths";
import { isProject } from "../presence";
import type { PresenceRecord, Sighting } from "../sighting";
import { idOf } from "./clones";
import type { Projects } from "./project";

const HOUR_MS = 3_600_000;

/** A name may be given to a new agent tomorrow, which has never been where the old one worked. */
const REMEMBER_WORK_MS = 12 * HOUR_MS;

/** Where a record puts its agent, if that is a checkout. */
export function visitOf(record: PresenceRecord): Visit | undefined {
  const { agentId, host, root, room, lastSeenAt: seenAt, editedAt } = record;
  if (root === null || !isProject(root)) return undefined;
  const path = record.callerRoot ?? root;
  return {
    id: idOf(agentId, host, path),
    agentId,
    host,
    root,
    path,
    room,
    seenAt,
    workedAt: null,
    editedAt,
  };
}

/** Notes where a sighting has left its agent. */
export function addVisit(
  visits: Map<string, Visit>,
  record: PresenceRecord,
  sighting: Sighting,
): void {
  const visit = visitOf(record);
  if (!visit) return;
  const isAtWork = sighting.workplace !== undefined && !sighting.isStartFolder;
  const workedAt = isAtWork ? sighting.at : (visits.get(visit.id)?.workedAt ?? null);
  visits.set(visit.id, { ...visit, workedAt });
}

export async function saveVisits(tx: Transaction, visits: Iterable<Visit>): Promise<void> {
  for (const visit of visits) {
    // A presence that has lapsed and come back knows less than its visit does.
    const update = Object.fromEntries(Object.entries(visit).filter(([, value]) => value !== null));
    await tx.db.visit.upsert({ where: { id: visit.id }, create: visit, update });
  }
}

/** Of the visits that are no longer remembered as work, a worktree needs only its last and its last editor's. */
export async function sweepVisits({ db }: Context, longAgo: Date): Promise<void> {
  await db.prisma.$executeRaw`
    DELETE FROM visits AS old
    WHERE seen_at < ${longAgo} OR (seen_at < ${new Date(Date.now() - REMEMBER_WORK_MS)} AND EXISTS (
      SELECT FROM visits AS later
      WHERE later.path = old.path AND later.host IS NOT DISTINCT FROM old.host
        AND later.seen_at > old.seen_at AND (old.edited_at IS NULL OR later.edited_at IS NOT NULL)))`;
}

export async function findLastWorked({ db }: Context, agentId: string): Promise<Visit | null> {
  const visit = await db.cached(["visits"], `last worked ${agentId}`, () =>
    db.prisma.visit.findFirst({
      where: { agentId, workedAt: { not: null } },
      orderBy: { workedAt: "desc" },
    }),
  );
  return Date.now() - Number(visit?.workedAt ?? 0) < REMEMBER_WORK_MS ? visit : null;
}

/**
 * An MCP server names the folder that it was started in, which says nothing of where its agent
 * has gone since. Its sightings are moved to the worktree in which the agent last worked.
 */
export function followWork(sightings: readonly Sighting[], lastWorked: Visit | null): Sighting[] {
  let worked = lastWorked ? { root: lastWorked.root, callerRoot: lastWorked.path } : undefined;
  return sightings.map((sighting) => {
    const { workplace, isStartFolder } = sighting;
    if (!workplace || !isProject(workplace.root)) return sighting;

    const root = normaliseRoot(workplace.root);
    const folder = normaliseRoot(workplace.callerRoot ?? root);
    if (!isStartFolder) worked = { root, callerRoot: folder };
    else if (worked?.root === root) return { ...sighting, workplace: { ...workplace, ...worked } };
    // A submodule is a project of its own.
    else if (worked?.root.startsWith(`${folder}/`)) return { ...sighting, workplace: worked };
    return sighting;
  });
}

export function whereaboutsOf(visits: readonly Visit[]): Projects["whereabouts"] {
  const latest = (time: "seenAt" | "editedAt"): Map<string, Visit> => {
    const inOrder = visits
      .filter((visit) => visit[time])
      .sort((a, b) => Number(a[time]) - Number(b[time]));
    return new Map(inOrder.map((visit) => [visit.agentId, visit]));
  };
  const edits = latest("editedAt");
  return [...latest("seenAt").values()].map(({ agentId, host, path }) => ({
    agent_id: agentId,
    host,
    worktree: path,
    edited_in: edits.get(agentId)?.path ?? null,
  }));
}

export interface Place {
  readonly host: string;
  readonly path: string;
}

/**
 * Who answers for a worktree: the agents that were last in it together, and its last editor, unless
 * that one has been gone for an hour. Failing those, whoever passed through it last.
 */
export function agentsIn(
  place: Place,
  visits: readonly Visit[],
  now: number,
  ttlMs: number,
): string[] {
  const newest = visits.toSorted((a, b) => b.seenAt.getTime() - a.seenAt.getTime());
  const lastOf = (agentId: string): Visit | undefined =>
    newest.find((one) => one.agentId === agentId);

  const here = newest.filter(
    ({ path, host }) => path === place.path && (!host || host === place.host),
  );
  const stayed = here.filter((visit) => lastOf(visit.agentId) === visit);
  const holders = stayed.filter(({ seenAt }) => Number(stayed[0]?.seenAt) - Number(seenAt) < ttlMs);

  const [editor] = here
    .filter(({ editedAt }) => editedAt !== null)
    .sort((a, b) => Number(b.editedAt) - Number(a.editedAt));
  const isAround = editor && now - Number(lastOf(editor.agentId)?.seenAt) < HOUR_MS;
  const found = editor && (isAround || holders.length === 0) ? [editor, ...holders] : holders;
  return [...new Set((found.length > 0 ? found : here.slice(0, 1)).map(({ agentId }) => agentId))];
}
