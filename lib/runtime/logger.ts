import { stripVTControlCharacters } from "node:util";

export interface Logger {
  info(message: string): void;
  warn(message: string): void;
  error(message: string, cause: unknown): void;
}

/** Messages quote file names and handles, which must not be able to drive the terminal. */
function write(stream: NodeJS.WriteStream, message: string): void {
  stream.write(`${stripVTControlCharacters(message).replace(/[^\P{Cc}\n\t]/gu, "\uFFFD")}\n`);
}

export const terminalLogger: Logger = {
  info: (message) => write(process.stdout, message),
  warn: (message) => write(process.stderr, `Warning: ${message}`),
  error: (message, cause) =>
    write(process.stderr, `Error: ${message}\n${cause instanceof Error ? cause.stack : cause}`),
};
