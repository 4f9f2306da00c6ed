import type { Result } from "@/lib/model/language-model";
import { findRooms, type Room } from "@/lib/rooms/find-room";
import { BackgroundJob } from "@/lib/runtime/background-job";
import type { Hall } from "@/lib/runtime/hall";
import { readMaterial } from "../store/read-material";
import { askConcepts, askRelations } from "./ask-stages";
import { excerptOf, readStage } from "./extraction";
import { findUnextracted, saveExtraction, type Unextracted } from "./extraction-queue";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 2 * 60 * 1000;

/** Has the language model read the rooms' sources, one text at a time across all servers. */
export class Extractor {
  readonly job: BackgroundJob;
  private pauseMs = 0;

  constructor(private readonly hall: Hall) {
    this.job = new BackgroundJob(
      () => this.runRound(),
      (error) => {
        if (!hall.closing.aborted)
          hall.logger.error("Extraction failed and will be tried again.", error);
      },
    );
  }

  /** Does not cut short the pause after a failure. */
  wake(): void {
    this.job.runAfter(this.pauseMs);
  }

  private async runRound(): Promise<void> {
    const { db, model, closing } = this.hall;
    const { name } = model;
    if (name === undefined || closing.aborted) return;

    const extractNext = async (): Promise<void> => {
      const rooms = await findRooms(this.hall);
      const next = await findUnextracted(
        db.prisma,
        name,
        rooms.map(({ id }) => id),
      );
      const room = rooms.find(({ id }) => id === next?.roomId);
      const isDone = !next || !room || (await this.extract(name, room, next));
      this.pauseMs = isDone ? 0 : Math.min(2 * this.pauseMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
      if (next) this.wake();
    };
    await db.withLock("graph-extraction", extractNext, closing);
  }

  /** Each stage is stored as it ends, so that a failure or a kill costs at most one call. */
  private async extract(model: string, room: Room, source: Unextracted): Promise<boolean> {
    const { hall } = this;
    const [material] = await readMaterial(hall.db.prisma, room.id, [source]);
    const excerpt = material && excerptOf(material);
    if (excerpt?.hash !== source.textHash) {
      hall.graph.noticeChange(room.name);
      return false;
    }

    const concepts = source.concepts ?? toStored(await askConcepts(hall, room, excerpt.text));
    if (concepts === null) return false;
    await saveExtraction(hall.db.prisma, model, source, { concepts, relations: null });

    const names = readStage<string>(concepts);
    const relations =
      names.length < 2 ? "[]" : toStored(await askRelations(hall, room, excerpt.text, names));
    await saveExtraction(hall.db.prisma, model, source, { concepts, relations });
    const item = { type: "graph_changed", room_name: room.name };
    if (names.length > 0) await hall.bus.publish({ room: room.name, item });
    return relations !== null;
  }
}

/** Null after a failure that time may mend, which leaves the stage in the queue. */
function toStored({ value, failure }: Result<unknown>): string | null {
  const isFinal = failure === undefined || failure === "nonsense" || failure === "refused";
  return isFinal ? JSON.stringify(value) : null;
}
