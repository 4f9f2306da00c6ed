import { stripVTControlCharacters } from "node:util";
import type { DescribedCause } from "./describe-cause";

interface LogRecord {
  readonly level: string;
  readonly msg: string;
  readonly time?: string;
  readonly pid?: number;
  readonly hostname?: string;
  readonly error?: DescribedCause;
}

const PREFIXES: Readonly<Record<string, string>> = { warn: "Warning: ", error: "Error: " };

/** A line of the JSON log as a person reads it. Any other line stays as it is. */
export function toReadable(line: string): string {
  const record = parseRecord(line);
  if (!record) return line;

  const { level, msg, time, pid, hostname, error, ...fields } = record;
  // A field that the message has already given is there for programs.
  const details = Object.entries(fields)
    .filter(([, value]) => !msg.split(/[ ()]/).includes(String(value)))
    .map(([name, value]) => `${name}=${String(value)}`);
  const heading = [(PREFIXES[level] ?? "") + msg, ...details].join(" ");

  // Messages quote file names and handles, which must not be able to drive the terminal.
  const text = stripVTControlCharacters([heading, ...linesOf(error)].join("\n"));
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

function parseRecord(line: string): LogRecord | undefined {
  try {
    const record = JSON.parse(line) as Partial<LogRecord>;
    return typeof record.msg === "string" ? (record as LogRecord) : undefined;
  } catch {
    return undefined;
  }
}

function linesOf(error: DescribedCause | undefined, lead = ""): string[] {
  if (!error) return [];
  const { type, code, message, stack = [], cause } = error;
  return [
    `  ${lead}${[type, code, message].filter(Boolean).join(": ")}`,
    ...stack.map((frame) => `    ${frame}`),
    ...linesOf(cause, "caused by "),
  ];
}
