import type { HallError } from "@/lib/platform/errors/hall-error";
import type { LogEntry } from "@/lib/platform/events";
import type { Caller } from "./caller";
import type { Operation, OutputOf, ParsedInputOf } from "./define";

type Handle<Own, Op extends Operation, Result> = (
  context: Own,
  input: ParsedInputOf<Op>,
  caller: Caller,
) => Promise<Result>;

/** A definition with the server-only code that carries it out, given its module's context. */
export interface Handler<Own> {
  readonly operation: Operation;
  readonly handle: Handle<Own, Operation, unknown>;
  /** Adds to the refusal of input that failed its schema, and so never reached `handle`. */
  readonly explainInvalid?: (
    context: Own,
    refusal: HallError,
    rawInput: unknown,
    caller: Caller,
  ) => Promise<HallError>;
}

export type Handlers<Own> = readonly Handler<Own>[];

export function implement<Own, Op extends Operation>(
  operation: Op,
  handle: Handle<Own, Op, OutputOf<Op>>,
  explainInvalid?: Handler<Own>["explainInvalid"],
): Handler<Own> {
  return { operation, handle, explainInvalid } as Handler<Own>;
}

/** What a streaming operation answers with: its entries, and the position that they follow. */
export interface Feed {
  readonly after: number;
  readonly entries: AsyncIterable<LogEntry>;
}

export function implementStream<Own, Op extends Operation>(
  operation: Op,
  handle: Handle<Own, Op, Feed>,
): Handler<Own> {
  return { operation, handle } as Handler<Own>;
}
