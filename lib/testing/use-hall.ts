import { afterAll, beforeAll, expect } from "vitest";
import { type Hall, invoke, openHall } from "@/lib/host";
import { requireRoom, type Room } from "@/lib/modules/rooms";
import { createRoom, deleteRoom, listRooms } from "@/lib/modules/rooms/contract";
import type { Environment } from "@/lib/platform/config/paths";
import type { Identity } from "@/lib/platform/operations/caller";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import { ROOT } from "@/scripts/lib/run.mjs";
import { type DataFolder, makeDataFolder, POSTGRES_URL } from "./data-folder";

/** A real Hall in this process, on a temporary folder. */
export class TestHall {
  hall!: Hall;
  folder!: DataFolder;
  /** Everything logged, warnings included. */
  readonly logged: string[] = [];
  /** Faults of the Hall's own. Any that a test leaves here fail its file. */
  readonly faults: unknown[] = [];
  private rooms = 0;

  constructor(private readonly env: Environment) {}

  async open(): Promise<void> {
    this.folder ??= await makeDataFolder();
    this.hall = await openHall(
      ROOT,
      { ...this.folder.env, ...this.env },
      {
        info: (message) => this.logged.push(message),
        warn: (message) => this.logged.push(message),
        error: (message, cause) => {
          this.logged.push(message);
          this.faults.push(cause);
          console.error(message, cause);
        },
      },
    );
  }

  /** Calls through the same point as every door, and holds the result to its schema. */
  async call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    identity: Partial<Identity> & { signal?: AbortSignal } = {},
  ): Promise<OutputOf<Op>> {
    const caller = { door: "rest" as const, signal: this.hall.closing, ...identity };
    const output = await invoke(this.hall, operation, input, caller);
    if (!operation.streams) operation.output.parse(output);
    return output;
  }

  async newRoom(): Promise<Room> {
    const { name } = await this.call(createRoom, { name: `room-${++this.rooms}` });
    return requireRoom(this.hall, name);
  }

  async restart(whileDown?: (folder: DataFolder) => unknown): Promise<void> {
    await this.hall.close();
    await whileDown?.(this.folder);
    await this.open();
  }
}

/** One Hall for the enclosing file or `describe`. */
export function useHall(env: Environment = {}): TestHall {
  const app = new TestHall(env);
  beforeAll(() => app.open());
  afterAll(async () => {
    await app.hall.close();
    await app.folder.remove();
    expect(app.faults).toEqual([]);
  });
  return app;
}

let shared: TestHall | undefined;

/**
 * The same for a file that keeps to rooms of its own, without the seconds that an embedded database
 * takes to start. It gets its worker's Hall, with no rooms and the default settings.
 */
export function useSharedHall(): TestHall {
  if (POSTGRES_URL) return useHall();
  const app = (shared ??= new TestHall({}));
  let settings: Hall["settings"];
  beforeAll(async () => {
    if (!app.hall) await app.open();
    settings = structuredClone(app.hall.settings);
  });
  afterAll(async () => {
    Object.assign(app.hall.settings, settings);
    for (const { name } of await app.call(listRooms, {})) {
      await app.call(deleteRoom, { room: name });
    }
    app.logged.length = 0;
    expect(app.faults.splice(0)).toEqual([]);
  });
  return app;
}
