import { expect, vi } from "vitest";
import { getMemory } from "@/lib/modules/memory/contract";
import type { Caller, Door } from "@/lib/platform/operations/caller";
import type { InputOf, Operation } from "@/lib/platform/operations/define";
import type { TestHall } from "@/lib/testing/use-hall";
import { joinSession, spawnSession } from "../../operations";
import * as operations from "../operations";
import type { Brief } from "../schemas/brief";
import type { Stage } from "../schemas/table";

export const [FOOD, PLACE, INVITES] = ["Buy the food", "Find a place", "Send invitations"] as const;

export const NEEDS = [FOOD, PLACE, INVITES].map((title) => ({ title }));

/** A session in a room of its own, with each seat's cookie or key at hand. */
export class Party {
  private readonly callers = new Map<string, Partial<Caller>>();

  private constructor(
    private readonly app: TestHall,
    readonly room: string,
    readonly session: string,
  ) {}

  static async open(
    app: TestHall,
    setup: Omit<InputOf<typeof spawnSession>, "room"> = { needs: NEEDS },
  ) {
    const { name: room } = await app.newRoom();
    return new Party(app, room, (await app.call(spawnSession, { room, ...setup })).session_room);
  }

  call<Op extends Operation>(operation: Op, input: object = {}, caller: Partial<Caller> = {}) {
    return this.app.call(operation, { room: this.room, ...input } as InputOf<Op>, caller);
  }

  as<Op extends Operation>(handle: string, operation: Op, input: object = {}, door?: Door) {
    const caller = { ...this.callers.get(handle), ...(door && { door }) };
    return this.call(operation, { handle, ...input }, caller);
  }

  /** A person comes by invite, answers the brief in the page, and is ready. */
  async seat(name: string, brief: Brief = {}) {
    const { code } = await this.call(operations.createInvite);
    const setSeatCookie = (_: string, cookie: string) =>
      this.callers.set(name, { door: "ui", seatCookies: [cookie] });
    await this.call(operations.acceptInvite, { code, name }, { setSeatCookie });
    await this.as(name, operations.putBrief, brief);
    await this.as(name, operations.markReady, { stage: "brief" });
  }

  async join(handle: string, door: Door = "rest", fields: object = {}) {
    const seat = await this.call(joinSession, { agent_handle: handle, ...fields }, { door });
    this.callers.set(handle, { door, seatKey: seat.seat_key });
  }

  reach(stage: Stage) {
    const read = async () => {
      const table = await this.call(operations.getTable);
      expect(table.stage).toBe(stage);
      return table;
    };
    return vi.waitFor(read, { timeout: 20_000, interval: 20 });
  }

  async play(stage: Stage = "commit") {
    await this.call(operations.advanceTable);
    return this.reach(stage);
  }

  async commitAll(plan = "A") {
    for (const handle of this.callers.keys())
      await this.as(handle, operations.commitToPlan, { plan });
    return this.reach("done");
  }

  talk() {
    return this.call(operations.getTalk);
  }

  async read(key: string) {
    return (await this.call(getMemory, { key })).content_text;
  }
}
