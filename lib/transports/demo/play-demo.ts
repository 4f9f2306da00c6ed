import { createRoom } from "@/lib/modules/rooms/contract";
import { ApiError, type Client, sleep } from "@/lib/transports/client/client";
import { Actor, type Stage } from "./cast";
import { DEMO_DESCRIPTION } from "./demo-room";
import { playTable, type Visitor } from "./play-table";
import { SCENES } from "./scenes";

export interface DemoStep {
  readonly room: string;
  /** From 1 to `total`. */
  readonly number: number;
  readonly total: number;
  /** What is about to happen, in a sentence or two. */
  readonly text: string;
}

export interface DemoOptions {
  readonly onStep?: (step: DemoStep) => void;
  /** Milliseconds to wait after each thing that an agent does. */
  readonly pace?: number;
  readonly signal?: AbortSignal;
  /** Outside a browser, the closing Table is played only if this can hand the visitor its link. */
  readonly onInvite?: Visitor["onInvite"];
}

const WATCHABLE_PACE_MS = 400;

/** Plays a small team through the public API, in a new room each time. */
export async function playDemo(
  client: Client,
  { onStep, pace = WATCHABLE_PACE_MS, signal, onInvite }: DemoOptions = {},
): Promise<{ room: string }> {
  const room = await createDemoRoom(client, signal);
  const stage: Stage = {
    room,
    actor: (role) => new Actor(role, client, signal),
    pause: () => sleep(pace),
  };
  const closing = {
    text: "The team divides up its launch party at a Table. One seat is yours, and only you can commit for it.",
    play: () => playTable(stage, { client, signal, onInvite }),
  };
  const scenes = onInvite || "document" in globalThis ? [...SCENES, closing] : SCENES;
  for (const [index, { text, play }] of scenes.entries()) {
    onStep?.({ room, number: index + 1, total: scenes.length, text });
    await play(stage);
  }
  return { room };
}

/** An earlier demo room is left alone, since someone may have written in it. */
async function createDemoRoom(client: Client, signal?: AbortSignal): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? "demo" : `demo-${attempt}`;
    try {
      await client.call(createRoom, { name, description: DEMO_DESCRIPTION }, { signal });
      return name;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
    }
  }
}
