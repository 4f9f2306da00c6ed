import { setTimeout as sleep } from "node:timers/promises";
import { Dice } from "@/bench/mediator/dice";
import { createRoom } from "@/lib/modules/rooms/contract";
import { errorMessage } from "@/lib/platform/errors/system-error";

import { type Client, createClient, UnreachableError } from "@/lib/transports/client/client";
import { launchServer } from "@/scripts/lib/launch-server.mjs";
import { type Fault, inspect } from "./inspect";
import { Ledger } from "./ledger";
import { ROOM, type Writer, WRITERS } from "./writers";

type Server = Awaited<ReturnType<typeof launchServer>>;

/** A kill comes after a number of writes and not of seconds, so a slow machine is tested as hard. */
const FEWEST_WRITES = 20;
const MOST_WRITES = 150;
const LONGEST_DELAY_MS = 40;

/** No round or join window may run out while the server is down. */
const SETTINGS = {
  MYCELIUM_NEGOTIATION_ROUND_TIMEOUT_S: "86400",
  MYCELIUM_NEGOTIATION_JOIN_WINDOW_S: "86400",
  MYCELIUM_NEGOTIATION_JOIN_MAX_S: "86400",
};

export interface Place {
  readonly dir: string;
  readonly env: Parameters<typeof launchServer>[0];
  /** Runs between the kill and the next start. */
  readonly whileDown?: () => void;
}

/** One Hall on one data folder, which is written to, killed, started again and inspected. */
export class Trial {
  readonly ledger = new Ledger();
  private readonly dice: Dice;
  private rounds = 0;

  private constructor(
    readonly folder: Place,
    private server: Server,
    seed: number,
  ) {
    this.dice = new Dice(seed);
  }

  static async start(folder: Place, seed: number): Promise<Trial> {
    const trial = new Trial(folder, await launch(folder), seed);
    await trial.client.call(createRoom, { name: ROOM });
    return trial;
  }

  get client(): Client {
    return createClient({ baseUrl: this.server.url });
  }

  /** `lastAct` runs under the writes, just before the signal. */
  async playRound(
    signal: "SIGKILL" | "SIGTERM" = "SIGKILL",
    lastAct?: () => Promise<void>,
  ): Promise<Fault[]> {
    this.rounds += 1;
    const killAt = this.ledger.total + this.dice.between(FEWEST_WRITES, MOST_WRITES);
    const delayMs = this.dice.between(0, LONGEST_DELAY_MS);

    const killing = new AbortController();
    const writing = WRITERS.map((writer, at) => this.keepWriting(writer, at, killing.signal));
    let hasOneFailed = false;
    void Promise.race(writing).then(() => (hasOneFailed = true));
    while (this.ledger.total < killAt && !hasOneFailed) await sleep(1);
    await sleep(delayMs);
    await lastAct?.();
    killing.abort();
    const code = await this.server.stop(signal);
    if (code !== (signal === "SIGTERM" ? 0 : null)) {
      throw new Error(`The server exited with ${code}:\n${this.server.output()}`);
    }
    const refusals = (await Promise.all(writing)).flat();

    this.folder.whileDown?.();
    this.server = await launch(this.folder);
    return [...refusals, ...(await inspect(this.client, this.folder.dir, this.ledger))];
  }

  async stop(): Promise<void> {
    await this.server.stop("SIGKILL");
  }

  /** Until the server is gone. Any other failure is a fault. */
  private async keepWriting(writer: Writer, at: number, killed: AbortSignal): Promise<Fault[]> {
    const { client, ledger } = this;
    const handle = `writer-${at}`;
    const dice = new Dice(this.dice.between(0, 2 ** 30));
    try {
      for (let turn = 1; ; turn++) {
        const label = `${handle} round ${this.rounds} turn ${turn}`;
        await writer({ client, ledger, dice, handle, label });
      }
    } catch (error) {
      if (killed.aborted && error instanceof UnreachableError) return [];
      return [{ kind: "refused writes", detail: `${writer.name}: ${errorMessage(error)}` }];
    }
  }
}

function launch(folder: Place): Promise<Server> {
  return launchServer({ ...folder.env, ...SETTINGS });
}
