import { implement } from "@/lib/operations/implement";
import { requireRoom } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { getModelUsage, probeModel } from "./operations";
import { probeEndpoint } from "./probe-endpoint";
import { readRoomUsage, readSpentToday } from "./usage";

export const modelHandlers = [
  implement(getModelUsage, async (hall, input) => ({
    stages: await readRoomUsage(hall.db.prisma, await requireRoom(hall, input.room)),
    ...(await readBudget(hall)),
  })),

  implement(probeModel, async (hall, _input, caller) => ({
    ...(await probeEndpoint(hall.settings.llm, caller.signal)),
    ...(await readBudget(hall)),
  })),
];

async function readBudget(
  hall: Hall,
): Promise<{ model: string | null; spent_today: number; daily_tokens: number }> {
  return {
    model: hall.model.name ?? null,
    spent_today: await readSpentToday(hall.db.prisma),
    daily_tokens: hall.settings.llm.daily_tokens,
  };
}
