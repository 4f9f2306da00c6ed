import type { ErrorBody } from "@/lib/errors/hall-error";

/** The Hall answered, and said no. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    readonly body: ErrorBody,
  ) {
    super(body.detail);
  }

  get code(): string {
    return this.body.code;
  }
}

/** No answer came, so the call may or may not have taken effect. */
export class UnreachableError extends Error {
  override readonly name = "UnreachableError";

  constructor(baseUrl: string, cause: unknown) {
    super(`The Hall${baseUrl ? ` at ${baseUrl}` : ""} cannot be reached.`, { cause });
  }
}
