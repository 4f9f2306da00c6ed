import { existsSync, writeFileSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, statfs } from "node:fs/promises";
import path from "node:path";
import { noteLiveTokens } from "@/lib/modules/access";
import { historyPurged } from "@/lib/modules/memory/contract";
import type { Paths } from "@/lib/platform/config/paths";
import type { Context } from "@/lib/platform/context";
import { readMigrations } from "@/lib/platform/db/migrate";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import { syncFolders } from "@/lib/platform/files/write-atomic";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import { borrowStore, clearWorkFolder } from "./store";
import { timeAsName } from "./swap-rooms";
import { writeSnapshot } from "./write-backup";

const LOOK_EVERY_MS = 10_000;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Together. The newest is kept whatever its size. */
const MOST_BYTES = 512 * 1024 * 1024;

const NAME = /^(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d\.\d{3}Z)\.tar\.gz$/;

export interface Snapshot {
  readonly file: string;
  readonly takenAt: Date;
  readonly bytes: number;
}

/** Newest first. */
export async function listSnapshots({ snapshots }: Paths): Promise<Snapshot[]> {
  const names = (await unlessMissing(readdir(snapshots)))?.filter((name) => NAME.test(name)) ?? [];
  return Promise.all(
    names
      .sort()
      .reverse()
      .map(async (name) => {
        const file = path.join(snapshots, name);
        const takenAt = new Date(name.replace(NAME, "$1:$2:$3"));
        return { file, takenAt, bytes: (await stat(file)).size };
      }),
  );
}

/** Those past the count or the size that may be kept, of a list that is newest first. */
export function findSurplus(snapshots: readonly Snapshot[], count: number): Snapshot[] {
  let bytes = 0;
  return snapshots.filter((snapshot, at) => {
    bytes += snapshot.bytes;
    return at >= count || (at > 0 && bytes > MOST_BYTES);
  });
}

/** Saves the embedded database once a day, for `mycelium recover`. */
export class SnapshotService implements Service {
  private readonly job: BackgroundJob;
  private dueSince: number | undefined;

  constructor(private readonly context: Context) {
    this.job = new BackgroundJob(
      () => this.takeIfDue().then(() => this.job.runAfter(LOOK_EVERY_MS)),
      (error) => {
        if (context.closing.aborted) return;
        context.logger.error("No snapshot of the database could be taken.", error);
        this.job.runAfter(HOUR_MS);
      },
    );
  }

  async start(): Promise<void> {
    const { db, paths, logger } = this.context;
    await Promise.all([clearWorkFolder(paths), discardDraft(paths)]).catch((error: unknown) =>
      logger.error("What an unfinished backup left could not be removed.", error),
    );
    if (db.kind !== "embedded") return;

    this.context.bus.subscribe({ types: [historyPurged.type] }, () => this.notePurge());
    this.job.runAfter(LOOK_EVERY_MS);
  }

  stop(): Promise<void> {
    return this.job.stop();
  }

  async takeIfDue(): Promise<void> {
    const { db, paths, settings, pacer } = this.context;
    if (existsSync(purgeMarkIn(paths))) return this.replaceAll();
    if (settings.retention.snapshots === 0) return;
    // One from the future, after a wrong clock, must not put off all the others.
    const ages = (await listSnapshots(paths)).map(({ takenAt }) => Date.now() - takenAt.getTime());
    if (ages.some((age) => age >= 0 && age < DAY_MS)) return;
    if ((await db.prisma.room.count()) === 0) return;

    // Calls wait while the tables are copied, so that is left for a pause, for up to an hour.
    this.dueSince ??= performance.now();
    if (pacer.isBusy && performance.now() - this.dueSince < HOUR_MS) return;
    this.dueSince = undefined;
    await takeSnapshot(this.context);
  }

  /** The mark is a file, so that a restart before the next look does not lose it. */
  private notePurge(): void {
    const { paths, logger } = this.context;
    try {
      if (existsSync(paths.snapshots)) writeFileSync(purgeMarkIn(paths), crypto.randomUUID());
    } catch (error) {
      logger.error("The snapshots still hold a history that was purged.", error);
    }
  }

  /** `recover` must not bring back what was purged. The old ones go once there is a new one. */
  private async replaceAll(): Promise<void> {
    const { paths, settings } = this.context;
    const readMark = (): Promise<string> => readFile(purgeMarkIn(paths), "utf8");
    const [mark, old] = [await readMark(), await listSnapshots(paths)];
    if (settings.retention.snapshots > 0) await takeSnapshot(this.context);
    for (const { file } of old) await rm(file, { force: true });
    if ((await readMark()) === mark) await rm(purgeMarkIn(paths));
  }
}

export async function takeSnapshot(context: Context): Promise<void> {
  const { db, paths, settings, closing } = context;
  await mkdir(paths.snapshots, { recursive: true, mode: 0o700 });
  await requireRoomToWork(context);

  const site = { paths, databaseUrl: undefined, migrations: await readMigrations(paths.app) };
  const [file, draft] = [path.join(draftIn(paths), "whole"), path.join(draftIn(paths), "parts")];
  try {
    const manifest = await writeSnapshot(site, borrowStore(db), { file, draft, signal: closing });
    await noteLiveTokens(context);
    const name = `${timeAsName(new Date(manifest.created_at))}.tar.gz`;
    await rename(file, path.join(paths.snapshots, name));
    await syncFolders([paths.snapshots, paths.state]);
  } finally {
    await discardDraft(paths);
  }

  const taken = (await listSnapshots(paths)).filter(({ takenAt }) => takenAt <= new Date());
  for (const surplus of findSurplus(taken, settings.retention.snapshots)) await rm(surplus.file);
}

/** A snapshot that filled the disk would halt the database that it is there to protect. */
async function requireRoomToWork({ db, paths }: Context): Promise<void> {
  const [{ bytes } = { bytes: 0 }] = await db.prisma.$queryRaw<{ bytes: number }[]>`
    SELECT pg_database_size(current_database())::float8 AS bytes`;
  const { bavail, bsize } = await statfs(paths.snapshots);
  if (bavail * bsize >= 3 * bytes) return;
  throw Object.assign(new Error("There is too little space for a snapshot."), { code: "ENOSPC" });
}

function purgeMarkIn(paths: Paths): string {
  return path.join(paths.snapshots, "purged");
}

function draftIn(paths: Paths): string {
  return path.join(paths.snapshots, "draft");
}

function discardDraft(paths: Paths): Promise<void> {
  return rm(draftIn(paths), { recursive: true, force: true });
}
