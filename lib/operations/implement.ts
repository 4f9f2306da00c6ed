import type { LogEntry } from "@/lib/bus/log-entry";
import type { HallError } from "@/lib/errors/hall-error";
import type { Hall } from "@/lib/runtime/hall";
import type { Caller } from "./caller";
import type { Operation, OutputOf, ParsedInputOf } from "./define";

type Handle<Op extends Operation, Result> = (
  hall: Hall,
  input: ParsedInputOf<Op>,
  caller: Caller,
) => Promise<Result>;

/** A definition with the server-only code that carries it out. */
export interface Handler {
  readonly operation: Operation;
  readonly handle: Handle<Operation, unknown>;
  /** Adds to the refusal of input that failed its schema, and so never reached `handle`. */
  readonly explainInvalid?: (
    hall: Hall,
    refusal: HallError,
    rawInput: unknown,
    caller: Caller,
  ) => Promise<HallError>;
}

export function implement<Op extends Operation>(
  operation: Op,
  handle: Handle<Op, OutputOf<Op>>,
  explainInvalid?: Handler["explainInvalid"],
): Handler {
  return { operation, handle, explainInvalid } as Handler;
}

/** What a streaming operation answers with: its entries, and the position that they follow. */
export interface Feed {
  readonly after: number;
  readonly entries: AsyncIterable<LogEntry>;
}

export function implementStream<Op extends Operation>(
  operation: Op,
  handle: Handle<Op, Feed>,
): Handler {
  return { operation, handle } as Handler;
}
