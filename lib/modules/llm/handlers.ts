import { requireRoom } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";

import type { LlmContext } from "./language-model";
import { getModelUsage, probeModel } from "./operations";
import { readRoomUsage, readSpentToday } from "./usage";

export const llmHandlers: Handlers<LlmContext> = [
  implement(getModelUsage, async (context, input) => ({
    stages: await readRoomUsage(context.db.prisma, await requireRoom(context, input.room)),
    ...(await readBudget(context)),
  })),

  implement(probeModel, async (context, _input, caller) => ({
    ...(await context.llm.probe(caller.signal)),
    ...(await readBudget(context)),
  })),
];

async function readBudget(
  context: LlmContext,
): Promise<{ model: string | null; spent_today: number; daily_tokens: number }> {
  return {
    model: context.llm.name ?? null,
    spent_today: await readSpentToday(context.db.prisma),
    daily_tokens: context.settings.llm.daily_tokens,
  };
}
