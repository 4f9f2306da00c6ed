import { Mutex } from "async-mutex";
import type { PlanContext } from "@/lib/modules/plan";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import type { Context } from "@/lib/platform/context";
import { Prisma, type Visit } from "@/lib/platform/db/generated/client";
import type { NewLogEntry } from "@/lib/platform/events";
import type { Service } from "@/lib/platform/jobs/background-job";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";
import { mayActAs } from "@/lib/platform/operations/grant";
import { presenceChanged } from "./presence";
import { addVisit, findLastWorked, followWork, saveVisits } from "./projects/visits";
import {
  addSighting,
  isAlive,
  mergeSightings,
  type PresenceRecord,
  type Sighting,
} from "./sighting";

const THROTTLE_MS = 5000;
/** Long enough for the call that brought the news to be answered first. */
const NEWS_DELAY_MS = 30;
/** A burst of writes to a room is one piece of news. */
const WRITES_GATHER_MS = 300;
/** The mutex's priority for work that a call waits for. In a burst, every agent has a write queued. */
const FOR_A_CALLER = 1;

const RECORDS = Prisma.sql`
  SELECT agent_id AS "agentId", root, caller_root AS "callerRoot", project_id AS "projectId", host, room,
         first_seen_at AS "firstSeenAt", last_seen_at AS "lastSeenAt", query_count AS "queryCount",
         wrote_at AS "wroteAt", edited_at AS "editedAt", edits, intent, declared, told_of AS "toldOf"
  FROM presences`;

export interface PresenceContext extends PlanContext {
  readonly presence: PresenceService;
}

export function openPresence(uses: PlanContext): PresenceContext {
  return { ...uses, presence: new PresenceService(uses) };
}

/** Nobody needs to replay a change in presence once the presence itself would have lapsed. */
export function presenceEntry({ settings }: Context, agentId: string): NewLogEntry {
  const expiresAt = new Date(Date.now() + settings.presence.ttl_s * 1000);
  return presenceChanged.entry({ agent_id: agentId }, { expiresAt });
}

/**
 * Records sightings off the request path, at most once in five seconds for an agent that only
 * reads. Those not yet written still count in what this server reports.
 */
class PresenceService implements Service {
  private readonly unwritten = new Map<string, Sighting[]>();
  private readonly throttles = new Map<string, { dueAt: number; timer: NodeJS.Timeout }>();
  /** Keeps a read from counting a sighting both as stored and as unwritten. */
  private readonly mutex = new Mutex();

  constructor(private readonly context: Context) {}

  get ttlMs(): number {
    return this.context.settings.presence.ttl_s * 1000;
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await Promise.all([...this.unwritten.keys()].map((agentId) => this.write(agentId)));
    await this.mutex.waitForUnlock();
    for (const { timer } of this.throttles.values()) clearTimeout(timer);
  }

  /** Never fails, and never makes the caller wait. */
  see(sighting: Sighting): void {
    const { agentId } = sighting;
    const queue = this.unwritten.get(agentId) ?? [];
    // The first stays as it is, since it may be when the agent came into view.
    const last = queue.length > 1 ? queue.at(-1) : undefined;
    const merged = last && mergeSightings(last, sighting);
    if (merged) queue.pop();
    queue.push(merged ?? sighting);
    this.unwritten.set(agentId, queue);

    const { editedPaths, declaration, toldOf } = sighting;
    const isNews = editedPaths || declaration || toldOf || !this.throttles.has(agentId);
    if (isNews) this.writeSoon(agentId, NEWS_DELAY_MS);
    else if (sighting.wroteToRoom) this.writeSoon(agentId, WRITES_GATHER_MS);
  }

  remove(agentId: string): Promise<void> {
    return this.mutex.runExclusive(() => {
      this.unwritten.delete(agentId);
      return this.context.bus.transact(async (tx) => {
        const { count } = await tx.db.presence.deleteMany({ where: { agentId } });
        if (count > 0) tx.publish(presenceEntry(this.context, agentId));
      });
    });
  }

  /** The agents seen within the TTL. */
  records(now: Date): Promise<PresenceRecord[]> {
    return this.mutex.runExclusive(() => this.read(now), FOR_A_CALLER);
  }

  /** Notes what an agent has been told of, and resolves to the part that is new to it. */
  markTold(agentId: string, toldOf: readonly string[]): Promise<string[]> {
    return this.mutex.runExclusive(async () => {
      const at = new Date();
      const before = (await this.read(at)).find((record) => record.agentId === agentId);
      if (!before) return [];
      this.see({ agentId, at, toldOf });
      return toldOf.filter((key) => !before.toldOf.includes(key));
    }, FOR_A_CALLER);
  }

  private async read(now: Date): Promise<PresenceRecord[]> {
    const { db } = this.context;
    const rows = await db.cached(["presences"], "records", () => db.query<PresenceRecord>(RECORDS));
    const records = new Map(rows.map((row) => [row.agentId, row]));
    for (const [agentId, queue] of [...this.unwritten]) {
      for (const sighting of await this.placed(agentId, [...queue])) {
        records.set(agentId, addSighting(records.get(agentId), sighting, this.ttlMs));
      }
    }
    return [...records.values()].filter((record) => isAlive(record, now, this.ttlMs));
  }

  private writeSoon(agentId: string, delayMs: number): void {
    const dueAt = performance.now() + delayMs;
    const planned = this.throttles.get(agentId);
    if (planned && planned.dueAt <= dueAt) return;

    clearTimeout(planned?.timer);
    const timer = setTimeout(() => {
      this.throttles.delete(agentId);
      if (!this.unwritten.has(agentId)) return;
      this.writeSoon(agentId, THROTTLE_MS);
      void this.write(agentId);
    }, delayMs);
    this.throttles.set(agentId, { dueAt, timer });
  }

  private write(agentId: string): Promise<void> {
    return this.mutex.runExclusive(async () => {
      const queue = this.unwritten.get(agentId);
      this.unwritten.delete(agentId);
      if (!queue) return;
      try {
        const sightings = await this.placed(agentId, queue);
        await this.context.db.withLock(`presence:${agentId}`, () => this.store(agentId, sightings));
      } catch (error) {
        this.context.logger.error(`A sighting of ${agentId} could not be recorded.`, error);
      }
    });
  }

  private async placed(agentId: string, sightings: Sighting[]): Promise<Sighting[]> {
    if (!sightings.some(({ isStartFolder }) => isStartFolder)) return sightings;
    return followWork(sightings, await findLastWorked(this.context, agentId));
  }

  private store(agentId: string, sightings: readonly Sighting[]): Promise<void> {
    const where = { agentId };
    return this.context.bus.transact(
      async (tx) => {
        let record = ((await tx.db.presence.findUnique({ where })) ?? undefined) as
          PresenceRecord | undefined;
        const visits = new Map<string, Visit>();
        for (const sighting of sightings) {
          record = addSighting(record, sighting, this.ttlMs);
          addVisit(visits, record, sighting);
        }
        if (record) await tx.db.presence.upsert({ where, create: record, update: record });
        await saveVisits(tx, visits.values());
        tx.publish(presenceEntry(this.context, agentId));
      },
      { mayLose: true },
    );
  }
}

/**
 * Records a call as its caller's activity. It is noted as the call begins, since a long poll may
 * last a while; the function returned notes what only a success shows.
 */
export function noteActivity(
  context: PresenceContext,
  operation: Operation,
  input: Record<string, unknown>,
  caller: Caller,
): () => void {
  const agentId = caller.handle ?? operation.actor?.(input);
  if (agentId === undefined || operation.streams || operation.passive) return () => {};
  if (!mayActAs(caller.grant, agentId)) return () => {};

  context.claimRenewer.renew(agentId);
  if (caller.isPerson) return () => {};

  const { workplace, host, grant } = caller;
  // The hook names no room, yet those who share a token's one room must see its edits.
  const onlyRoom = grant?.rooms?.length === 1 ? grant.rooms[0] : undefined;
  const room = typeof input.room === "string" ? roomNameOf(input.room) : onlyRoom;
  // A hook, too, names the main checkout for a shell command that runs elsewhere.
  const isStartFolder =
    workplace && (caller.door === "mcp" || (caller.door === "hook" && !workplace.callerRoot));
  context.presence.see({ agentId, at: new Date(), calls: 1, workplace, isStartFolder, host, room });
  return () => {
    if (operation.mutates === "files")
      context.presence.see({ agentId, at: new Date(), wroteToRoom: true });
  };
}
