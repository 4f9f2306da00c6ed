import os from "node:os";
import { LRUCache } from "lru-cache";
import { addressOf, OWNER } from "@/lib/modules/messages/contract";
import { roomDeleted, roomNameOf } from "@/lib/modules/rooms/contract";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import { errorMessage } from "@/lib/platform/errors/system-error";
import type { Service } from "@/lib/platform/jobs/background-job";
import type { Caller, Door } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";
import { type Grant, isOwner, mayActAs } from "@/lib/platform/operations/grant";
import type { Names } from "./rule/delivery";
import { adoptReleasedInboxes } from "./store/adopt-released";

/** Whose inbox is being read, and by which door. */
export interface Reader {
  readonly handle: string;
  /** The same under each of the reader's names. */
  readonly key: string;
  /** Every address that reaches the reader. */
  readonly names: readonly string[];
  readonly isPerson: boolean;
  readonly door: Door;
  readonly grant?: Grant;
}

interface Known {
  readonly name: string;
  readonly handle: string;
  readonly isPerson: boolean;
}

const NOTE_AGAIN_MS = 3_600_000;

/** Who there is to write to: the person's names, and the agents that have called, by room. */
export class Directory implements Service {
  /** The table as it was last read, for the rule, which runs inside commits and cannot query. */
  private known: readonly Known[] = [];
  private readonly noted = new LRUCache<string, boolean>({ max: 10_000, ttl: NOTE_AGAIN_MS });
  private readonly userName = findUserName();
  private unsubscribe?: () => void;

  constructor(private readonly context: Context) {}

  async start(): Promise<void> {
    const types = [roomDeleted.type];
    this.unsubscribe = this.context.bus.subscribe({ types }, () => this.noted.clear());

    await adoptReleasedInboxes(this.context, await this.refresh());
    await this.refresh();
  }

  async stop(): Promise<void> {
    this.unsubscribe?.();
  }

  /** The person's, whoever else calls under them. */
  private get fixedNames(): string[] {
    const configured = this.context.settings.inbox.person_names?.split(",") ?? [];
    return [OWNER, "human", ...configured].flatMap((name) => addressOf(name.trim()) || []);
  }

  get names(): Names {
    const user = addressOf(this.userName);
    const isUserNew = user !== "" && !this.known.some(({ name }) => name === user);
    const person = [
      ...this.fixedNames,
      ...(isUserNew ? [user] : []),
      ...this.known.filter(({ isPerson }) => isPerson).map(({ name }) => name),
    ];

    return { person, known: [...person, ...this.known.map(({ name }) => name)] };
  }

  /** The agents' names as they write them, the latest seen last. */
  get agents(): string[] {
    return this.known.filter(({ isPerson }) => !isPerson).map(({ handle }) => handle);
  }

  async refresh(): Promise<Names> {
    const { db } = this.context;
    this.known = await db.cached(["inbox_names"], "inbox names", () =>
      db.query<Known>(
        Prisma.sql`SELECT name, handle, is_person AS "isPerson" FROM inbox_names ORDER BY seen_at`,
      ),
    );
    return this.names;
  }

  /** With no name, the reader is the person. A member's token never reads as the person. */
  async readerOf(named: string | undefined, { door, grant, ...caller }: Caller): Promise<Reader> {
    const handle = named ?? caller.handle ?? OWNER;
    const address = addressOf(handle);
    const { person } = await this.refresh();

    return isOwner(grant) && person.includes(address)
      ? { handle, door, grant, key: OWNER, names: [...new Set(person)], isPerson: true }
      : { handle, door, grant, key: address, names: [address], isPerson: false };
  }

  /** Learns the caller's name and room before the call runs, so that a wait hears what follows. */
  async noteCall(
    operation: Operation,
    input: Record<string, unknown>,
    caller: Caller,
  ): Promise<void> {
    const handle = caller.handle ?? operation.actor?.(input);
    if (handle === undefined || operation.streams || !mayActAs(caller.grant, handle)) return;
    // A browser also speaks for the guests at a Table, so its name comes from `notePerson` alone.
    if (caller.isPerson && caller.door !== "cli") return;

    // A script that signs one message with the person's name has not become an agent of that name.
    if (caller.handle === undefined && this.names.person.includes(addressOf(handle))) return;

    const isPerson = Boolean(caller.isPerson) && isOwner(caller.grant);
    const isMember =
      !caller.isPerson &&
      typeof input.room === "string" &&
      !this.fixedNames.includes(addressOf(handle));
    const room = isMember ? roomNameOf(String(input.room)) : undefined;

    await this.note(handle, isPerson, room);
  }

  /** Learns the name that the person signs with in a browser. */
  async notePerson(handle: string, { isPerson, door, grant }: Caller): Promise<void> {
    if (isPerson && door === "ui" && isOwner(grant)) await this.note(handle, true);
  }

  /** A call that only reads must work on a full disk, so a failure here is not the call's. */
  private async note(handle: string, isPerson: boolean, room?: string): Promise<void> {
    try {
      await this.store(handle, isPerson, room);
    } catch (error) {
      this.context.logger.warn(`The name ${handle} could not be recorded. ${errorMessage(error)}`);
    }
  }

  private async store(handle: string, isPerson: boolean, room: string | undefined): Promise<void> {
    const name = addressOf(handle);
    const visit = `${name}\n${room}`;
    if (this.noted.get(name) === isPerson && this.noted.has(visit)) return;

    const now = new Date();
    const joined = await this.context.db.query(Prisma.sql`
      WITH named AS (
        INSERT INTO inbox_names (name, handle, is_person, seen_at)
        VALUES (${name}, ${handle}, ${isPerson}, ${now})
        ON CONFLICT (name) DO UPDATE SET handle = ${handle}, is_person = ${isPerson}, seen_at = ${now}
      )
      INSERT INTO inbox_members (room_id, name, seen_at)
      SELECT id, ${name}, ${now}::timestamptz FROM rooms
      WHERE rooms.name = ${room ?? null} FOR KEY SHARE
      ON CONFLICT (room_id, name) DO UPDATE SET seen_at = ${now}
      RETURNING 1`);

    this.noted.set(name, isPerson);
    if (room === undefined || joined.length > 0) this.noted.set(visit, true);
    await this.refresh();
  }
}

function findUserName(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container may run as a user that has no entry in /etc/passwd.
    return "";
  }
}
