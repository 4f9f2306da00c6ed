import { toHallError } from "@/lib/errors/to-hall-error";
import type { Caller } from "@/lib/operations/caller";
import type { Operation, OutputOf } from "@/lib/operations/define";
import type { Handler } from "@/lib/operations/implement";
import { parseInput } from "@/lib/operations/parse-input";
import { noteActivity } from "@/lib/presence/note-activity";
import type { Hall } from "./hall";
import { handlerNamed } from "./handlers";

/** The one point that every call passes, whatever its door. It throws only `HallError`. */
export async function invoke<Op extends Operation>(
  hall: Hall,
  { name }: Op,
  rawInput: unknown,
  caller: Caller,
): Promise<OutputOf<Op>> {
  try {
    const handler = handlerNamed(name);
    const input = await checkInput(hall, handler, rawInput, caller);
    const onSuccess = noteActivity(hall, handler.operation, input, caller);
    const output = await handler.handle(hall, input, caller);
    onSuccess();
    return output as OutputOf<Op>;
  } catch (error) {
    const refusal = toHallError(error);
    if (refusal.status >= 500 && refusal !== error) hall.logger.error(`${name} failed.`, error);
    throw refusal;
  }
}

async function checkInput(
  hall: Hall,
  { operation, explainInvalid }: Handler,
  rawInput: unknown,
  caller: Caller,
): Promise<Record<string, unknown>> {
  try {
    return parseInput(operation.input, rawInput);
  } catch (error) {
    throw explainInvalid ? await explainInvalid(hall, toHallError(error), rawInput, caller) : error;
  }
}
