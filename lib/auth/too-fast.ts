import { HallError } from "@/lib/errors/hall-error";

/** A 429. Over HTTP, `retry_after_s` also goes out as `Retry-After`. */
export function tooFast(cause: string, code: string, waitMs: number): HallError {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const wait = seconds > 90 ? `${Math.ceil(seconds / 60)} min` : `${seconds} s`;
  return new HallError("too_fast", `${cause} Try again in ${wait}.`, {
    code,
    retry_after_s: seconds,
  });
}
