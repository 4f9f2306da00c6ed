import { requireAccess } from "@/lib/modules/access";
import { noteActivity } from "@/lib/modules/presence";
import { HallError } from "@/lib/platform/errors/hall-error";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import type { Caller, Door } from "@/lib/platform/operations/caller";
import type { Operation, OutputOf } from "@/lib/platform/operations/define";
import type { Feed, Handler } from "@/lib/platform/operations/implement";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { authorise, type Authorised } from "./authorise";
import type { Hall } from "./hall";
import { handlerNamed } from "./handlers";
import { keepFeedInReach } from "./keep-feed";
import { startCallLine } from "./log-call";

/** The one point that every call passes, whatever its door. It throws only `HallError`. */
export async function invoke<Op extends Operation>(
  hall: Hall,
  operation: Op,
  rawInput: unknown,
  caller: Caller,
): Promise<OutputOf<Op>> {
  const { name } = operation;
  const logCall = startCallLine(hall.logger, operation, rawInput, caller);
  try {
    const handler = handlerNamed(name);
    const output = hall.access.needsTokens
      ? await runAuthorised(hall, handler, rawInput, caller)
      : await run(hall, handler, { rawInput, caller });
    logCall({ status: output === undefined ? 204 : (operation.status ?? 200) });
    return output as OutputOf<Op>;
  } catch (error) {
    const refusal = toHallError(error);
    if (refusal.status >= 500 && refusal !== error) hall.logger.error(`${name} failed.`, error);
    logCall({ status: refusal.status, code: refusal.body.code });
    throw wordForDoor(refusal, caller.door);
  }
}

async function runAuthorised(
  hall: Hall,
  handler: Handler<Hall>,
  rawInput: unknown,
  caller: Caller,
): Promise<unknown> {
  const { operation } = handler;
  const call = await authorise(hall, operation, rawInput, caller);
  const output = await run(hall, handler, call);
  // A long poll is woken by a revocation, and must not answer. A change that was made is reported.
  if (!operation.mutates) requireAccess(operation.access, caller.grant);
  return operation.streams ? keepFeedInReach(hall, output as Feed, call.caller) : output;
}

async function run(
  hall: Hall,
  handler: Handler<Hall>,
  { rawInput, caller, checkParsed }: Authorised,
): Promise<unknown> {
  await hall.downtime.settle();
  const input = await checkInput(hall, handler, rawInput, caller);
  checkParsed?.(input);
  // A health check, which is open, must not slow the work that it asks about.
  if (handler.operation.access !== "open") hall.pacer.noteCall();
  const onSuccess = noteActivity(hall, handler.operation, input, caller);
  await hall.directory.noteCall(handler.operation, input, caller);
  const output = await handler.handle(hall, input, caller);
  if (handler.operation.mutates && !handler.operation.mayLose) await hall.db.sync();
  onSuccess();
  return output;
}

async function checkInput(
  hall: Hall,
  { operation, explainInvalid }: Handler<Hall>,
  rawInput: unknown,
  caller: Caller,
): Promise<Record<string, unknown>> {
  try {
    return parseInput(operation.input, rawInput);
  } catch (error) {
    throw explainInvalid ? await explainInvalid(hall, toHallError(error), rawInput, caller) : error;
  }
}

/** The commands that refusals suggest, as the other doors know them. */
const LISTINGS = [
  { command: "room ls", route: "GET /api/rooms", tool: "the rooms tool" },
  { command: "session ls", route: "GET /api/coordination-sessions" },
  { command: "token ls", route: "GET /api/tokens" },
];

/** A refusal is worded for the command line, which an agent at another door may not have. */
function wordForDoor(refusal: HallError, door: Door): HallError {
  const hasTools = door === "mcp" || door === "webmcp";
  if (door !== "rest" && !hasTools) return refusal;
  for (const { command, route, tool = route } of LISTINGS) {
    const detail = refusal.message.replace(
      `with "mycelium ${command}"`,
      `with ${hasTools ? tool : route}`,
    );
    if (detail !== refusal.message) return new HallError(refusal.kind, detail, refusal.fields);
  }
  return refusal;
}
