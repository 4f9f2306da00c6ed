import { Mutex } from "async-mutex";
import type { NewLogEntry } from "@/lib/bus/log-entry";
import { Prisma } from "@/lib/db/generated/client";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";
import { addSighting, isAlive, mergeSightings, type Sighting, type Trail } from "./sighting";

const THROTTLE_MS = 5000;
/** Long enough for the call that brought the news to be answered first. */
const NEWS_DELAY_MS = 30;
/** A burst of writes to a room is one piece of news. */
const WRITES_GATHER_MS = 300;

const TRAILS = Prisma.sql`
  SELECT agent_id AS "agentId", root, caller_root AS "callerRoot", host, room,
         first_seen_at AS "firstSeenAt", last_seen_at AS "lastSeenAt", query_count AS "queryCount",
         wrote_at AS "wroteAt", edited_at AS "editedAt", edits, intent, declared, told_of AS "toldOf"
  FROM presences`;

/** Nobody needs to replay a change in presence once the presence itself would have lapsed. */
export function presenceChanged(hall: Hall, agentId: string): NewLogEntry {
  const expiresAt = new Date(Date.now() + hall.presence.ttlMs);
  return { item: { type: "presence_changed", agent_id: agentId }, expiresAt };
}

/**
 * Records sightings off the request path, at most once in five seconds for an agent that only
 * reads. Those not yet written still count in what this server reports.
 */
export class PresenceService implements Service {
  private readonly unwritten = new Map<string, Sighting[]>();
  private readonly throttles = new Map<string, { dueAt: number; timer: NodeJS.Timeout }>();
  /** Keeps a read from counting a sighting both as stored and as unwritten. */
  private readonly mutex = new Mutex();

  constructor(private readonly hall: Hall) {}

  get ttlMs(): number {
    return this.hall.settings.presence.ttl_s * 1000;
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

    const isNews = sighting.editedPaths || sighting.declaration || !this.throttles.has(agentId);
    if (isNews) this.writeSoon(agentId, NEWS_DELAY_MS);
    else if (sighting.wroteToRoom) this.writeSoon(agentId, WRITES_GATHER_MS);
  }

  /** The agents seen within the TTL. */
  trails(now: Date): Promise<Trail[]> {
    return this.mutex.runExclusive(async () => {
      const { db } = this.hall;
      const rows = await db.remember(["presences"], "trails", () => db.query<Trail>(TRAILS));
      const trails = new Map(rows.map((row) => [row.agentId, row]));
      for (const sighting of [...this.unwritten.values()].flat()) {
        const { agentId } = sighting;
        trails.set(agentId, addSighting(trails.get(agentId), sighting, this.ttlMs));
      }
      return [...trails.values()].filter((trail) => isAlive(trail, now, this.ttlMs));
    });
  }

  /** Stores what an agent has been told of, and resolves to the part that is new to it. */
  async markTold(agentId: string, keys: readonly string[]): Promise<string[]> {
    await this.write(agentId);
    return this.hall.db.withLock(`presence:${agentId}`, async () => {
      const { presence } = this.hall.db.prisma;
      const before = await presence.findUnique({ where: { agentId }, select: { toldOf: true } });
      await presence.updateMany({ where: { agentId }, data: { toldOf: [...keys] } });
      return keys.filter((key) => !before?.toldOf.includes(key));
    });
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
      const [first, ...rest] = this.unwritten.get(agentId) ?? [];
      this.unwritten.delete(agentId);
      if (!first) return;
      try {
        await this.hall.db.withLock(`presence:${agentId}`, () => this.store(first, rest));
      } catch (error) {
        this.hall.logger.error(`A sighting of ${agentId} could not be recorded.`, error);
      }
    });
  }

  private store(first: Sighting, rest: readonly Sighting[]): Promise<void> {
    const where = { agentId: first.agentId };
    return this.hall.bus.transact(async (tx) => {
      const stored = (await tx.db.presence.findUnique({ where })) as Trail | null;
      let trail = addSighting(stored ?? undefined, first, this.ttlMs);
      for (const sighting of rest) trail = addSighting(trail, sighting, this.ttlMs);

      await tx.db.presence.upsert({ where, create: trail, update: trail });
      tx.publish(presenceChanged(this.hall, first.agentId));
    });
  }
}
