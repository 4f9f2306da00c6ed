import { CliError, UsageError } from "@/lib/agent-clients/errors";
import { formatBytes, LIMITS } from "@/lib/platform/config/limits";
import { errorCode } from "@/lib/platform/errors/system-error";

const STANDARD_INPUT = "-";

/** The argument itself; or standard input, if it is `-` or was left out. */
export async function textOrInput(argument: string | undefined, what: string): Promise<string> {
  if (argument === STANDARD_INPUT) return readText(STANDARD_INPUT);
  if (argument !== undefined) return argument;

  const piped = process.stdin.isTTY ? "" : await readText(STANDARD_INPUT);
  if (piped) return piped;
  throw new UsageError(`The ${what} is missing. Give it as an argument, or on standard input.`);
}

/** A file in whatever encoding it was saved, or standard input for `-`. */
export async function readText(file: string): Promise<string> {
  const name = file === STANDARD_INPUT ? "Standard input" : file;
  const { decodeText } = await import("@/lib/platform/text/encoding");
  const decoded = decodeText(await readBytes(file, name));
  if (!decoded) throw new CliError(`${name} is not text.`);
  return decoded.text;
}

async function readBytes(file: string, name: string): Promise<Buffer> {
  const { createReadStream } = process.getBuiltinModule("node:fs");
  const source = file === STANDARD_INPUT ? process.stdin : createReadStream(file);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.requestBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new CliError(`${name} cannot be read (${errorCode(error)}). Check the path.`);
  }
  if (size <= LIMITS.requestBytes) return Buffer.concat(chunks);
  throw new CliError(`${name} is past the limit of ${formatBytes(LIMITS.requestBytes)}. Split it.`);
}
