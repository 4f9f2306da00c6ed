import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse, stringify, TomlError } from "smol-toml";
import { StartError } from "@/lib/errors/start-error";
import { errorCode, errorMessage } from "@/lib/errors/system-error";
import { writeWhole } from "@/lib/files/write-whole";
import { decodeConfig } from "./decode-config";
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
  await writeWhole(file, `${stringify(table).trimEnd()}\n`, { mode: 0o600 });
}
