import type { LogEntry } from "@/lib/bus/log-entry";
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
}

export function implement<Op extends Operation>(
  operation: Op,
  handle: Handle<Op, OutputOf<Op>>,
): Handler {
  return { operation, handle } as Handler;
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
