import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { dataDirOf } from "@/lib/platform/config/paths";
import type { Repository } from "./repository";
import type { Git } from "./run-git";

/** Snapshots hold uncommitted work, so none is kept for long. */
const GENERATION_MS = 3_600_000;

/** Whatever the user has set, a snapshot writes here alone, and holds every file as git would. */
const CONFIG = [
  "core.splitIndex=false",
  "core.sparseCheckout=false",
  "core.untrackedCache=false",
  "core.safecrlf=false",

  "index.skipHash=true",
  "merge.conflictStyle=merge",
  "user.name=snapshot",
  "user.email=snapshot@localhost",
];

/**
 * A folder outside the repository for the objects and indexes that trial merges make, and for
 * their results. Several processes may use it at once.
 */
export class Scratch {
  /** Reads the repository's objects, and writes new ones here. */
  readonly git: Git;
  private readonly folder: string;
  private readonly isThrowaway: boolean;
  private readonly kept: Record<string, unknown>;
  private readonly used = new Map<string, Promise<unknown>>();
  private readonly results: Record<string, unknown> = {};

  constructor({ git, env, commonDir }: Repository) {
    const lasting = openLastingFolder(path.join(dataDirOf(env), "cli", "snapshots"), commonDir);
    this.isThrowaway = !lasting;
    this.folder = lasting ?? fs.mkdtempSync(path.join(os.tmpdir(), "mycelium-snapshots-"));
    this.kept = readResults(this.resultsFile);

    const objects = path.join(this.folder, "objects");
    const alternates = path.join(objects, "info", "alternates");
    if (!fs.existsSync(alternates)) {
      fs.mkdirSync(path.dirname(alternates), { recursive: true });
      this.replace(alternates, `${path.join(commonDir, "objects")}\n`);
    }
    const config = [...CONFIG, `lfs.storage=${path.join(this.folder, "lfs")}`];
    this.git = git.with({ env: { GIT_OBJECT_DIRECTORY: objects }, config });
  }

  /** The result of `work`, which must follow from `inputs` alone. A failure is not kept. */
  memo<T>(inputs: readonly unknown[], work: () => Promise<T>): Promise<T> {
    const key = hashOf(inputs);
    const find = async (): Promise<unknown> =>
      (this.results[key] = key in this.kept ? this.kept[key] : await work());
    if (!this.used.has(key)) this.used.set(key, find());
    return this.used.get(key) as Promise<T>;
  }

  newFileName(): string {
    return path.join(this.folder, randomUUID());
  }

  close(): void {
    if (this.isThrowaway) return fs.rmSync(this.folder, { recursive: true, force: true });
    if (Object.keys(this.results).every((key) => key in this.kept)) return;

    const older = Object.entries(this.kept).filter(([key]) => !(key in this.results));
    const results = { ...Object.fromEntries(older.slice(-MAX_UNUSED_RESULTS)), ...this.results };
    this.replace(this.resultsFile, JSON.stringify(results));
  }

  private get resultsFile(): string {
    return path.join(this.folder, "results.json");
  }

  /** Atomic for other readers, but not flushed: all of it can be worked out again. */
  private replace(file: string, text: string): void {
    const draft = this.newFileName();
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, file);
  }
}

/** A `peek` uses few results, and must not push out those of the last forecast. */
const MAX_UNUSED_RESULTS = 200;

export async function withScratch<T>(
  repository: Repository,
  work: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const scratch = new Scratch(repository);
  try {
    return await work(scratch);
  } finally {
    scratch.close();
  }
}

/** Undefined where the data folder cannot be written, as in some clients' sandboxes. */
function openLastingFolder(parent: string, commonDir: string): string | undefined {
  const generation = Math.floor(Date.now() / GENERATION_MS);
  // A repository that was made anew at the same path has other objects.
  const { ino, birthtimeMs } = fs.statSync(commonDir);
  const folder = path.join(parent, String(generation), hashOf([commonDir, ino, birthtimeMs]));
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A sandbox can forbid what the folder's permissions allow, so only a write tells.
    fs.writeFileSync(path.join(folder, "writable"), "");
    // The last generation may still be in use.
    for (const name of fs.readdirSync(parent).filter((old) => Number(old) < generation - 1)) {
      fs.rmSync(path.join(parent, name), { recursive: true, force: true });
    }
    return folder;
  } catch {
    return undefined;
  }
}

function readResults(file: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(fs.readFileSync(file, "utf8")) as object) };
  } catch {
    return {};
  }
}

function hashOf(inputs: readonly unknown[]): string {
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 24);
}
