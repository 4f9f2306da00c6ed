import { holdsSecret, SETTINGS, type Settings, valueOf } from "@/lib/platform/config/settings";
import { errorCode } from "@/lib/platform/errors/system-error";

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

const HIDDEN = "(hidden)";

/** A shorter value would blot out ordinary words, and its gaps would give it away. */
const SHORTEST_SECRET = 6;

/** Secrets that no setting holds, by their shape. What the first group matches is kept. */
const SHAPES: readonly RegExp[] = [
  /(\b[a-z][a-z+]{1,15}:\/\/[^\s:@/]*:)[^\s/]+(?=@)/gi,
  /(\b(?:bearer|basic) )[\w.~+/=-]{12,}/gi,
  /(\b(?:set-)?cookie: ).+/gi,
  /([?&#][\w-]{0,20}(?:token|key|code|password|secret)=)[^\s&]+/gi,
  /(\/(?:join|invites)\/)[\w-]{8,}/g,
  /(\b(?:seat|myc)_)[\w.-]{20,}/g,
  /()\bS[A-Z2-7]{55}\b/g,
];

/** The values of the secret settings. Of an address, the password alone is secret. */
export function secretsIn(settings: Settings): string[] {
  return SETTINGS.filter((setting) => holdsSecret(settings, setting))
    .map((setting) => String(valueOf(settings, setting) ?? ""))
    .flatMap((value) =>
      /^\w+:\/\//.test(value) && URL.canParse(value) ? passwordsIn(value) : value,
    )
    .filter((secret) => secret.length >= SHORTEST_SECRET);
}

/** A copy, with the secrets hidden in every text at any depth. */
export function hideSecretsIn(record: object, known: Iterable<string>): object {
  const hide = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? hideSecrets(value, known) : value;
  return JSON.parse(JSON.stringify(record, hide)) as object;
}

function hideSecrets(text: string, known: Iterable<string>): string {
  let shown = text;
  for (const secret of known) shown = shown.replaceAll(secret, HIDDEN);
  for (const shape of SHAPES) shown = shown.replace(shape, `$1${HIDDEN}`);
  return shown;
}

function passwordsIn(address: string): string[] {
  const { password, searchParams } = new URL(address);
  const { unescape } = process.getBuiltinModule("node:querystring");
  return [password, unescape(password), searchParams.get("password") ?? ""];
}
