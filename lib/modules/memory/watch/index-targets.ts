import type { Room } from "@/lib/modules/rooms";
import type { Problem } from "../format/note-file";
import { indexProgress } from "../memory";
import type { MemoryContext } from "../service";
import { syncFiles, type Target, withMemoryFiles } from "../store/sync-files";

export interface Tally {
  indexed: number;
  skipped: number;
  pruned: number;
  readonly problems: Problem[];
}

export interface IndexOptions {
  readonly signal: AbortSignal;
  /** Otherwise progress is published only for work that lasts. */
  readonly announcesProgress?: boolean;
  readonly onProgress: (remaining: number) => void;
}

/** The embedded database holds up every request for as long as one step takes. */
const STEP_MS = { busy: 4, idle: 15 };
const MIN_STEP_FILES = 2;
const MAX_STEP_FILES = 64;
const PROGRESS_EVERY_MS = 500;
const PROGRESS_LIFETIME_MS = 10_000;

/** Indexes in short steps, with the room's lock and the event loop let go between them. */
export async function indexTargets(
  context: MemoryContext,
  room: Room,
  targets: readonly Target[],
  { signal, announcesProgress = false, onProgress }: IndexOptions,
): Promise<Tally> {
  const tally: Tally = { indexed: 0, skipped: 0, pruned: 0, problems: [] };
  const total = targets.length;
  let isAnnounced = announcesProgress;
  let announcedAt = performance.now();
  if (isAnnounced) await announce(context, room, 0, total);

  for (let done = 0, size = MIN_STEP_FILES; done < total;) {
    signal.throwIfAborted();
    onProgress(total - done);
    const step = targets.slice(done, done + size);
    size = await context.pacer.step(async () => {
      const startedAt = performance.now();
      await indexStep(context, room, step, tally);
      const wantedMs = STEP_MS[context.pacer.isBusy ? "busy" : "idle"];
      return nextSize(size, wantedMs / (performance.now() - startedAt));
    });
    done += step.length;
    if (done === total) break;

    if (performance.now() - announcedAt > PROGRESS_EVERY_MS) {
      await announce(context, room, done, total);
      isAnnounced = true;
      announcedAt = performance.now();
    }
  }
  if (isAnnounced && total > 0) await announce(context, room, total, total);
  return tally;
}

async function indexStep(
  context: MemoryContext,
  room: Room,
  step: Target[],
  tally: Tally,
): Promise<void> {
  const { current, changes, problems } = await withMemoryFiles(context, room, () =>
    syncFiles(context, room, step),
  );
  const indexed = changes.filter(({ source }) => source).length;
  tally.indexed += indexed;
  tally.skipped += current.size - indexed;
  tally.pruned += changes.length - indexed;
  tally.problems.push(...problems);
}

function nextSize(size: number, factor: number): number {
  const fitting = Math.floor(size * Math.min(2, factor));
  return Math.max(MIN_STEP_FILES, Math.min(MAX_STEP_FILES, fitting));
}

async function announce(
  context: MemoryContext,
  room: Room,
  done: number,
  total: number,
): Promise<void> {
  const expiresAt = new Date(Date.now() + PROGRESS_LIFETIME_MS);
  await context.bus.publish(
    indexProgress.entry({ room_name: room.name, done, total }, { expiresAt }),
  );
}
