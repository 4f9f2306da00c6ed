import { toHallError } from "@/lib/errors/to-hall-error";
import type { Logger } from "./logger";

const REPEAT_AFTER_MS = 60_000;

/**
 * A full disk or a lost database fails every call and every retry in the same way, and none of
 * them is a fault of ours. Each cause gets one warning a minute, in place of a stack for each.
 */
export function withOutagesInBrief(logger: Logger): Logger {
  const warnedAt = new Map<string, number>();
  const error: Logger["error"] = (message, cause) => {
    const { kind, message: detail } = toHallError(cause);
    if (kind !== "unavailable" && kind !== "storage") return logger.error(message, cause);

    if (performance.now() - (warnedAt.get(detail) ?? -Infinity) < REPEAT_AFTER_MS) return;
    warnedAt.set(detail, performance.now());
    logger.warn(`${message} ${detail}`);
  };
  return {
    get debug() {
      return logger.debug;
    },
    info: (message, fields) => logger.info(message, fields),
    warn: (message, fields) => logger.warn(message, fields),
    error,
    configure: (settings) => logger.configure?.(settings),
  };
}
