import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse, stringify, TomlError } from "smol-toml";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { syncFolders, writeAtomic } from "@/lib/platform/files/write-atomic";
import { dataDirOf, type Environment } from "./paths";

export type Table = Record<string, unknown>;

export function configFileOf(env: Environment): string {
  return path.join(dataDirOf(env), "config.toml");
}

export function readConfigFile(file: string): Table {
  try {
    return parse(decodeConfig(readFileSync(file)));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return {};
    throw new StartError(`${file} cannot be read. ${describeFault(error)}`);
  }
}

/** The parser's own message goes on to quote the lines around the fault, which may hold a secret. */
function describeFault(error: unknown): string {
  if (!(error instanceof TomlError)) return errorMessage(error);
  return `${error.message.split("\n", 1)[0]} (line ${error.line}, column ${error.column}).`;
}

/** Only its owner may read the file, because it can hold secrets. */
export async function writeConfigFile(file: string, table: Table): Promise<void> {
  mkdirSync(path.dirname(file), { recursive: true });
  await writeAtomic(file, `${stringify(table).trimEnd()}\n`, { mode: 0o600 });
  await syncFolders([path.dirname(file)]);
}

/**
 * UTF-8, or the UTF-16 that Notepad and PowerShell write. The decoder drops a byte-order mark.
 * Commands and the edit hook read the settings, and should not wait for `decodeText`'s code tables.
 */
function decodeConfig(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe && second === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}
