import type { ErrorBody } from "./error-body";

const STATUS_BY_KIND = {
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  too_large: 413,
  invalid: 422,
  too_fast: 429,
  internal: 500,
  unavailable: 503,
  storage: 507,
} as const;

export type ErrorKind = keyof typeof STATUS_BY_KIND;

const MAX_DETAIL_LENGTH = 4000;

/** A detail may quote what was sent, whatever its size. The cause is first and the next step last. */
function shorten(detail: string): string {
  if (detail.length <= MAX_DETAIL_LENGTH) return detail;
  const half = MAX_DETAIL_LENGTH / 2;
  return `${detail.slice(0, half)}…${detail.slice(1 - half)}`.toWellFormed();
}

/**
 * A refusal that a caller can act on. `fields` go out beside `detail`; a `code` among them
 * names the cause more exactly than the kind does.
 */
export class HallError extends Error {
  override readonly name = "HallError";

  constructor(
    readonly kind: ErrorKind,
    detail: string,
    readonly fields: Readonly<{ code?: string } & Record<string, unknown>> = {},
  ) {
    super(shorten(detail));
  }

  get status(): number {
    return STATUS_BY_KIND[this.kind];
  }

  get body(): ErrorBody {
    return { detail: this.message, code: this.kind, ...this.fields };
  }
}

/** A reason not to start that the owner can put right, so it is shown without a stack. */
export class StartError extends Error {
  override readonly name = "StartError";
}
