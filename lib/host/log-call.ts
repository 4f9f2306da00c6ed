import { isRoomName } from "@/lib/modules/rooms/contract";
import type { Logger } from "@/lib/platform/log/logger";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";

interface Ending {
  readonly status: number;
  /** The code of a refusal. Its detail may quote the input, and so stays out. */
  readonly code?: string;
}

export type LogCall = (ending: Ending) => void;

/** Returns what writes the call's line. The path stays out, because an invite's code is in it. */
export function startCallLine(
  logger: Logger,
  operation: Operation,
  rawInput: unknown,
  caller: Pick<Caller, "door" | "handle" | "grant">,
): LogCall {
  const startedAt = performance.now();
  return (ending) =>
    logger.debug?.("call", () => ({
      operation: operation.name,
      ...ending,
      ms: Math.round((performance.now() - startedAt) * 10) / 10,
      door: caller.door,
      room: nameIn(rawInput, "room"),
      handle: caller.grant?.handle ?? caller.handle ?? nameIn(rawInput, "handle"),
    }));
}

/** The input may be invalid, so only what has the form of a name is taken from it. */
function nameIn(input: unknown, field: string): string | undefined {
  const value = (input as Record<string, unknown> | undefined)?.[field];
  const [name = ""] = typeof value === "string" ? value.split(":", 1) : [];
  return isRoomName(name) ? name : undefined;
}
