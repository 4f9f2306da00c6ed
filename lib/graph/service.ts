import { setImmediate } from "node:timers/promises";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";
import { assembleGraph } from "./assembly/assemble-graph";
import type { Facts } from "./facts";
import type { Citation } from "./graph";
import type { RoomGraph } from "./room-graph";
import { readFacts } from "./rules/read-facts";
import { among, findBacklog } from "./store/queue";
import { readMaterial } from "./store/read-material";
import { saveSources } from "./store/save-sources";

const BATCH = 25;

/** Brings a room's graph up to date when it is read. */
export class GraphService implements Service {
  constructor(private readonly hall: Hall) {}

  async start(): Promise<void> {}

  async stop(): Promise<void> {}

  async read(room: Room): Promise<RoomGraph> {
    const { prisma } = this.hall.db;
    await this.hall.memory.awaitFirstScan(room);
    const { unread, gone } = await findBacklog(prisma, room.id);
    await prisma.graphSource.deleteMany({ where: among(room.id, gone) });
    for (let at = 0; at < unread.length; at += BATCH) {
      const material = await readMaterial(prisma, room.id, unread.slice(at, at + BATCH));
      const rows = material.map(({ type, ref, hash }, index) => ({
        type,
        ref,
        hash,
        text_hash: null,
        facts: JSON.stringify(material[index] && readFacts(material[index])),
      }));
      await saveSources(prisma, room.id, rows);
      await setImmediate();
    }
    const rows = await prisma.graphSource.findMany({ where: { roomId: room.id } });
    const sources = rows.map(({ type, ref, facts }) => ({
      type: type as Citation["type"],
      ref,
      facts: JSON.parse(facts) as Facts,
    }));
    return { ...(await assembleGraph(sources)), pending: 0 };
  }

  async rebuild(room: Room): Promise<RoomGraph> {
    await this.hall.db.prisma.graphSource.deleteMany({ where: { roomId: room.id } });
    return this.read(room);
  }
}
