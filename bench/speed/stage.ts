import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { type LaunchedServer, launchServer } from "@/scripts/lib/launch-server.mjs";
import { Connection } from "./connection";
import { awaitQuiet, placeRoom, postHistory, ROOM, writeNotes } from "./fill-room";
import { profile, PROFILING_ENV } from "./profile";
import { compare, type Figure, type Plan, type Sampler } from "./timing";

export interface Measure {
  readonly name: string;
  /** What it is compared with. */
  readonly baseline: string;
  /** How many times as long as the release it may take, if not the usual limit. */
  readonly limit?: number;
  /** The most that its ratio should grow at ten times the size. Absent where only the usual size counts. */
  readonly growth?: number;
  /** Milliseconds unless given. */
  readonly unit?: string;
  take(stage: Stage): Promise<Figure>;
}

const USUAL_NOTES = 500;
const USUAL_MESSAGES = 5000;

/** A production server on the embedded database, with one room of some multiple of the usual size. */
export class Stage {
  server!: LaunchedServer;
  hall!: Connection;
  readonly noteCount: number;

  constructor(
    readonly appDir: string,
    readonly dataDir: string,
    readonly scale: number,
    readonly emptyRoute: Sampler,
    private readonly isProfiled = false,
  ) {
    this.noteCount = USUAL_NOTES * scale;
  }

  static async build(
    appDir: string,
    scale: number,
    emptyRoute: Sampler,
    isProfiled: boolean,
  ): Promise<Stage> {
    const dataDir = await mkdtemp(path.join(os.tmpdir(), "mycelium-"));
    const stage = new Stage(appDir, dataDir, scale, emptyRoute, isProfiled);
    await stage.start();
    placeRoom(stage.dataDir, ROOM, writeNotes(stage.noteCount, 1));
    await awaitQuiet(stage.hall);
    await postHistory(stage.hall, USUAL_MESSAGES * scale);
    await awaitQuiet(stage.hall);
    return stage;
  }

  async start(): Promise<void> {
    const env = this.isProfiled ? PROFILING_ENV : {};
    this.server = await launchServer({ ...env, MYCELIUM_DATA_DIR: this.dataDir }, this.appDir);
    this.hall = new Connection(this.server.url);
  }

  /** Against the empty route. A profile comes afterwards, as sampling slows the server. */
  async compare(work: Sampler, plan: Plan): Promise<Figure> {
    const figure = await compare(work, this.emptyRoute, plan);
    return this.isProfiled ? { ...figure, profile: await profile(this, work, plan) } : figure;
  }

  async stop(): Promise<void> {
    this.hall.close();
    await this.server.stop();
  }

  async remove(): Promise<void> {
    await this.stop();
    await rm(this.dataDir, { recursive: true, force: true });
  }
}
