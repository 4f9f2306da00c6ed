import type { Room } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import type { ChecklistItem } from "../format/checklist";

/** A task that is cut, or whose file is away, is the same task if it is back within this time. */
const RETURN_MS = 24 * 60 * 60 * 1000;

type Looks = Pick<ChecklistItem, "text" | "heading" | "box">;

interface Removed {
  readonly uid: string;
  /** Dropped once it is too late to return. The uid stays, so that it is never given again. */
  readonly last?: Looks & { readonly at: number; readonly hadTwin: boolean };
}

/** The tasks that have left one room's plan. Read and save it under the room's lock. */
export class RemovedTasks {
  private readonly byUid: Map<string, Removed>;
  private isChanged = false;

  private constructor(
    private readonly room: Room,
    removed: readonly Removed[],
  ) {
    const since = Date.now() - RETURN_MS;
    this.byUid = new Map(
      removed.map(({ uid, last }) => [uid, last && last.at > since ? { uid, last } : { uid }]),
    );
  }

  static async read(db: Queries, room: Room): Promise<RemovedTasks> {
    const row = await db.removedTasks.findUnique({ where: { roomId: room.id } });
    return new RemovedTasks(room, JSON.parse(row?.tasks ?? "[]") as Removed[]);
  }

  has(uid: string): boolean {
    return this.byUid.has(uid);
  }

  add(uid: string, { text, heading, box }: Looks, hadTwin: boolean): void {
    this.byUid.set(uid, { uid, last: { text, heading, box, hadTwin, at: Date.now() } });
    this.isChanged = true;
  }

  delete(uid: string): void {
    this.isChanged = this.byUid.delete(uid) || this.isChanged;
  }

  /** For each arrival, the uid of the task that it is again. A twin must be back under its heading. */
  takeBack(arrivals: readonly Looks[]): (string | undefined)[] {
    const waiting = new Map<string, string[]>();
    for (const { uid, last } of this.byUid.values()) {
      if (!last) continue;
      const key = keyOf(last, last.hadTwin);
      if (!waiting.get(key)?.push(uid)) waiting.set(key, [uid]);
    }
    return arrivals.map((arrival) => {
      const uid =
        waiting.get(keyOf(arrival, true))?.shift() ?? waiting.get(keyOf(arrival, false))?.pop();
      if (uid) this.delete(uid);
      return uid;
    });
  }

  async save(db: Queries): Promise<void> {
    if (!this.isChanged) return;
    const where = { roomId: this.room.id };
    const tasks = JSON.stringify([...this.byUid.values()]);
    await db.removedTasks.upsert({
      where,
      create: { ...where, tasks },
      update: { tasks },
      select: { roomId: true },
    });
  }
}

function keyOf({ text, heading, box }: Looks, withHeading: boolean): string {
  return `${box} ${text}${withHeading ? `\n${heading}` : ""}`;
}
