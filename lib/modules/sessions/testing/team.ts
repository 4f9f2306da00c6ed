import { listMessages } from "@/lib/modules/messages/contract";
import type { Identity } from "@/lib/platform/operations/caller";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import * as operations from "../operations";
import type { Consensus } from "../schemas/outcome";
import type { Tick } from "../schemas/tick";

type Spawn = Omit<InputOf<typeof operations.spawnSession>, "room">;
type Join = Omit<InputOf<typeof operations.joinSession>, "room" | "agent_handle">;
type Reply = Omit<InputOf<typeof operations.replyToTick>, "room" | "handle" | "action">;

interface Door {
  call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    identity?: Partial<Identity>,
  ): Promise<OutputOf<Op>>;
}

export const ISSUES = { budget: ["low", "high"], day: ["monday", "friday"] };

/** Agents in one room, calling a Hall in this process or a server. */
export class Team {
  readonly keys = new Map<string, string | undefined>();
  private seats: string[] = [];

  constructor(
    private readonly door: Door,
    readonly room: string,
  ) {}

  /** Plays up to the first round, unless `spawn` has an `expect` of its own. */
  async open(spawn: Spawn = {}, seats: Record<string, Join> = { planner: {}, reviewer: {} }) {
    this.seats = Object.keys(seats);
    const input = { room: this.room, issues: ISSUES, expect: this.seats, ...spawn };
    const session = await this.door.call(operations.spawnSession, input);
    for (const [handle, join] of Object.entries(seats)) await this.join(handle, join);
    if (!spawn.expect) await this.await(this.seats[0]!);
    return session;
  }

  async join(handle: string, join: Join = {}) {
    const input = { room: this.room, agent_handle: handle, ...join };
    const seat = await this.door.call(operations.joinSession, input);
    if (seat.seat_key) this.keys.set(handle, seat.seat_key);
    return seat;
  }

  await(handle: string, timeout_s = 30) {
    const input = { room: this.room, handle, timeout_s };
    return this.door.call(operations.awaitNegotiation, input, { seatKey: this.keys.get(handle) });
  }

  tick(handle = this.seats[0]!) {
    return this.awaitOnly("tick", handle) as Promise<Tick>;
  }

  consensus(handle = this.seats[0]!) {
    return this.awaitOnly("consensus", handle) as Promise<Consensus>;
  }

  reply(handle: string, action: Tick["allowed_actions"][number], reply: Reply = {}) {
    return this.door.call(operations.replyToTick, { room: this.room, handle, action, ...reply });
  }

  /** The first seat counters with `offer`, and then every seat accepts it. */
  async agree(offer: Record<string, string>, accept: Reply = {}) {
    const [first, ...others] = this.seats;
    await this.reply(first!, "counter_offer", { offer });
    for (const handle of others) await this.reply(handle, "reject");
    await this.tick();
    for (const handle of this.seats) await this.reply(handle, "accept", accept);
    return this.consensus();
  }

  status() {
    return this.door.call(operations.getNegotiation, { room: this.room });
  }

  /** Oldest first. */
  async messages(message_type?: string) {
    const page = await this.door.call(listMessages, { room: this.room, message_type, limit: 1000 });
    return page.messages.reverse();
  }

  private async awaitOnly(type: string, handle: string): Promise<unknown> {
    const result = await this.await(handle);
    if (result.type !== type) throw new Error(`Expected a ${type}: ${JSON.stringify(result)}`);
    return result;
  }
}
