import { pino } from "pino";
import type { Settings } from "@/lib/config/settings";
import { describeCause } from "./describe-cause";
import { hideSecretsIn, secretsIn } from "./hide-secrets";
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
