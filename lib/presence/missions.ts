import { randomUUID } from "node:crypto";
import * as z from "zod";
import { type Grant, requireOwnHandle } from "@/lib/auth/grant";
import type { Mission } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Hall } from "@/lib/runtime/hall";
import { presenceChanged } from "./service";

export function beginMission(hall: Hall, agentId: string, task: string): Promise<Mission> {
  const mission = { id: randomUUID(), agentId, task, createdAt: new Date() };
  return hall.bus.transact((tx) => {
    tx.publish(presenceChanged(hall, agentId));
    return tx.db.mission.upsert({ where: { agentId }, create: mission, update: mission });
  });
}

export function endMission(hall: Hall, id: string, grant: Grant | undefined): Promise<void> {
  return hall.bus.transact(async (tx) => {
    const isId = z.uuid().safeParse(id).success;
    const mission = isId && (await tx.db.mission.findUnique({ where: { id } }));
    if (!mission) {
      throw new HallError("not_found", `There is no open mission ${id}. A newer one replaces it.`);
    }
    requireOwnHandle(grant, mission.agentId);
    await tx.db.mission.delete({ where: { id } });
    tx.publish(presenceChanged(hall, mission.agentId));
  });
}
