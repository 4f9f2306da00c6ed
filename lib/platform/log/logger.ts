import { pino } from "pino";
import type { Settings } from "@/lib/platform/config/settings";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import { describeCause, hideSecretsIn, secretsIn } from "./describe-cause";
import { toReadable } from "./readable-line";

/** Names and numbers. Never what a user wrote. */
export type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Logger {
  /** While its level is off, the fields are not even worked out. */
  debug?(message: string, fields: () => LogFields): void;
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  error(message: string, cause: unknown): void;
  /** Takes on the level and the format, and learns which values to hide. */
  configure?(settings: Settings): void;
}

export interface Output {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

export interface ServerLogger extends Required<Logger> {
  /** Written at any level, because scripts wait for it. */
  announce(message: string, fields?: LogFields): void;
}

/** JSON lines, or text on a terminal. Warnings and errors go to `stderr`. */
export function createLogger(
  stdout: Output = process.stdout,
  stderr: Output = process.stderr,
): ServerLogger {
  const secrets = new Set<string>();
  let isText = Boolean(stdout.isTTY);

  const formatted = (output: Output): pino.DestinationStream => ({
    // JSON leaves the C1 controls as they are, and a log is often read on a terminal.
    write: (line) =>
      output.write(isText ? `${toReadable(line)}\n` : line.replace(/[\x7f-\x9f]/g, "\uFFFD")),
  });
  const streams = [
    { level: "debug" as const, stream: formatted(stdout) },
    { level: "warn" as const, stream: formatted(stderr) },
  ];
  const log = pino(
    { timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    pino.multistream(streams, { dedupe: true }),
  );
  const record = (msg: string, fields?: object): object =>
    hideSecretsIn({ ...fields, msg }, secrets);

  return {
    debug(message, fields) {
      if (log.isLevelEnabled("debug")) log.debug(record(message, fields()));
    },
    info: (message, fields) => log.info(record(message, fields)),
    warn: (message, fields) => log.warn(record(message, fields)),
    error: (message, cause) =>
      log.error(record(message, cause === undefined ? {} : { error: describeCause(cause) })),
    announce: (message, fields) => log.child({}, { level: "info" }).info(record(message, fields)),
    configure(settings) {
      const { level, format } = settings.log;
      log.level = level;
      isText = format === "auto" ? Boolean(stdout.isTTY) : format === "text";
      // A key that has been replaced may still open something, so none is forgotten.
      for (const secret of secretsIn(settings)) secrets.add(secret);
    },
  };
}

/** Next and other libraries print whole errors and objects, past the log's format and its rules. */
export function captureConsole(logger: Logger): void {
  console.log = console.info = (...parts: unknown[]) => {
    const words = wordsOf(parts);
    if (!/Running next\.config\S* took/.test(words)) logger.info(words);
  };
  console.warn = (...parts: unknown[]) => logger.warn(wordsOf(parts));
  console.error = (...parts: unknown[]) => {
    const cause = parts.find((part) => typeof part === "object");
    logger.error(wordsOf(parts), cause);
  };
}

function wordsOf(parts: readonly unknown[]): string {
  const words = parts.filter((part) => typeof part === "string").join(" ");
  const [firstLine = ""] = words.trim().split("\n", 1);
  return /\w/.test(firstLine) ? firstLine : "A library reported this.";
}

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
