import { errorCode } from "@/lib/errors/system-error";
import { HIDDEN } from "./hide-secrets";

export interface DescribedCause {
  readonly type: string;
  readonly code?: string;
  readonly message?: string;
  readonly stack?: readonly string[];
  readonly cause?: DescribedCause;
}

type Thrown = Readonly<Record<string, unknown>>;

const MAX_DEPTH = 4;
const MAX_MESSAGE_LENGTH = 500;

/** Libraries' own kinds of error repeat the query, the prompt or the text that they failed on. */
const PLAIN_TYPES = /^(|Type|Range|Reference|Abort|Timeout|Start)Error$/;

/** The SQLSTATE classes that speak of the connection, the server or a lock, and never of a value. */
const SERVER_STATES = /^(08|25|28|3D|40|53|55|57|58)/;

/** What may be logged of anything thrown: its kind, its code and where it came from. */
export function describeCause(thrown: unknown, depth = 1): DescribedCause {
  if (typeof thrown !== "object" || thrown === null) return { type: typeof thrown };

  const error = thrown as Thrown;
  const cause = depth < MAX_DEPTH ? causeOf(error) : undefined;
  return {
    type: String(error.name ?? error.kind ?? "object"),
    code: sqlStateOf(error) ?? errorCode(error),
    message: safeMessage(error)?.slice(0, MAX_MESSAGE_LENGTH),
    stack: framesOf(error),
    cause: cause === undefined ? undefined : describeCause(cause, depth + 1),
  };
}

function causeOf({ cause, meta, errors }: Thrown): unknown {
  const first: unknown = Array.isArray(errors) ? errors[0] : undefined;
  return cause ?? (meta as Thrown | undefined)?.driverAdapterError ?? first;
}

/** The drivers give it as `code`, and Prisma's adapters as `originalCode`. */
function sqlStateOf({ originalCode, severity, code }: Thrown): string | undefined {
  const state = originalCode ?? (severity === undefined ? undefined : code);
  return typeof state === "string" ? state : undefined;
}

function safeMessage(error: Thrown): string | undefined {
  const message = error.originalMessage ?? error.message;
  if (typeof message !== "string") return undefined;

  const state = sqlStateOf(error);
  if (state) return SERVER_STATES.test(state) ? message : undefined;
  if (typeof error.syscall === "string") return message;
  return PLAIN_TYPES.test(String(error.name)) ? withoutQuotations(message) : undefined;
}

/** A quotation may hold quote marks and lines of its own, so all from its start is dropped. */
function withoutQuotations(message: string): string {
  // The engine quotes the name of a property here, which is what finds the fault.
  if (/^Cannot read properties of \w+ \(reading '\w{1,40}'\)$/.test(message)) return message;
  return message.replace(/(["`{[\n]|(?<!\w)')[^]*/, HIDDEN);
}

function framesOf({ stack, message }: Thrown): string[] | undefined {
  if (typeof stack !== "string") return undefined;
  return stack
    .replace(String(message), "")
    .split("\n")
    .filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line))
    .map((line) => line.trim());
}
