import { pino } from "pino";
import type { Settings } from "@/lib/config/settings";
import { describeCause } from "@/lib/log/describe-cause";
import { hideSecrets, secretsIn } from "@/lib/log/hide-secrets";
import { toReadable } from "@/lib/log/readable-line";

/** Names and numbers. Never what a user wrote. */
export type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Logger {
  /** Absent while its level is off, so that `debug?.(…)` does not even build its arguments. */
  debug?: (message: string, fields?: LogFields) => void;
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

type Level = Settings["log"]["level"];

/** JSON lines, or text on a terminal. Warnings and errors go to `stderr`. */
export class ServerLogger implements Logger {
  debug: Logger["debug"];

  private readonly pino: pino.Logger;
  private readonly secrets = new Set<string>();
  private format: Settings["log"]["format"] = "auto";
  private level: Level = "info";

  constructor(
    private readonly stdout: Output = process.stdout,
    stderr: Output = process.stderr,
  ) {
    const streams = [
      { level: "debug" as const, stream: this.formatted(stdout) },
      { level: "warn" as const, stream: this.formatted(stderr) },
    ];
    this.pino = pino(
      {
        level: "debug",
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (level) => ({ level }) },
      },
      pino.multistream(streams, { dedupe: true }),
    );
  }

  configure(settings: Settings): void {
    ({ level: this.level, format: this.format } = settings.log);
    this.debug =
      this.level === "debug"
        ? (message, fields) => this.write("debug", message, fields)
        : undefined;
    // A key that has been replaced may still open something.
    for (const secret of secretsIn(settings)) this.secrets.add(secret);
  }

  /** Written at any level, because scripts wait for it. */
  announce(message: string, fields?: LogFields): void {
    this.write("info", message, fields);
  }

  info(message: string, fields?: LogFields): void {
    if (this.level === "debug" || this.level === "info") this.write("info", message, fields);
  }

  warn(message: string, fields?: LogFields): void {
    if (this.level !== "error") this.write("warn", message, fields);
  }

  error(message: string, cause: unknown): void {
    this.write("error", message, { error: cause === undefined ? undefined : describeCause(cause) });
  }

  private write(level: Level, message: string, fields: object = {}): void {
    this.pino[level](this.hide({ ...fields, msg: message }) as object);
  }

  private hide(value: unknown): unknown {
    if (typeof value === "string") return hideSecrets(value, this.secrets);
    if (Array.isArray(value)) return value.map((item) => this.hide(item));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.hide(item)]));
  }

  private formatted(output: Output): pino.DestinationStream {
    return {
      write: (line) => {
        const isText = this.format === "auto" ? this.stdout.isTTY : this.format === "text";
        // JSON leaves the C1 controls as they are, and a log is often read on a terminal.
        output.write(isText ? `${toReadable(line)}\n` : line.replace(/[\x7f-\x9f]/g, "\uFFFD"));
      },
    };
  }
}
