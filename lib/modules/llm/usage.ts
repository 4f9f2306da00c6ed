import type { Room } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import { type ModelStage, modelStageSchema, type StageUsage } from "./operations";

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

/** For an endpoint that reports no usage, and for a prompt that is yet to be sent. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

export async function recordUsage(
  db: Queries,
  { room, stage }: { room: Room; stage: ModelStage },
  spent: readonly Tokens[],
  hasFallenBack: boolean,
): Promise<void> {
  const input = spent.reduce((sum, tokens) => sum + tokens.input, 0);
  const output = spent.reduce((sum, tokens) => sum + tokens.output, 0);
  await db.$executeRaw`
    INSERT INTO model_usage AS known (day, room_id, stage, calls, fallbacks, input_tokens, output_tokens)
    VALUES (${today()}, ${room.id}::uuid, ${stage}, 1, ${Number(hasFallenBack)}, ${input}, ${output})
    ON CONFLICT (day, room_id, stage) DO UPDATE SET
      calls = known.calls + 1,
      fallbacks = known.fallbacks + excluded.fallbacks,
      input_tokens = known.input_tokens + excluded.input_tokens,
      output_tokens = known.output_tokens + excluded.output_tokens`;
}

export async function readSpentToday(db: Queries): Promise<number> {
  const { _sum: sum } = await db.modelUsage.aggregate({
    where: { day: today() },
    _sum: { inputTokens: true, outputTokens: true },
  });
  return Number(sum.inputTokens) + Number(sum.outputTokens);
}

export async function readRoomUsage(db: Queries, room: Room): Promise<StageUsage[]> {
  const groups = await db.modelUsage.groupBy({
    by: "stage",
    where: { roomId: room.id },
    _sum: { calls: true, fallbacks: true, inputTokens: true, outputTokens: true },
  });
  return modelStageSchema.options.map((stage) => {
    const sum = groups.find((group) => group.stage === stage)?._sum;
    return {
      stage,
      calls: sum?.calls ?? 0,
      fallbacks: sum?.fallbacks ?? 0,
      input_tokens: Number(sum?.inputTokens ?? 0),
      output_tokens: Number(sum?.outputTokens ?? 0),
    };
  });
}

function today(): string {
  return new Date().toISOString().slice(0, "2000-01-01".length);
}
