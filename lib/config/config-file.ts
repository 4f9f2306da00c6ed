import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse, stringify } from "smol-toml";
import { StartError } from "@/lib/errors/start-error";
import { errorCode, errorMessage } from "@/lib/errors/system-error";
import { writeWhole } from "@/lib/files/write-whole";
import { decodeText } from "./decode-config";
import { dataDirOf, type Environment } from "./paths";

export type Table = Record<string, unknown>;

export function configFileOf(env: Environment): string {
  return path.join(dataDirOf(env), "config.toml");
}

export function readConfigFile(file: string): Table {
  try {
    return parse(decodeText(readFileSync(file)));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return {};
    throw new StartError(`${file} cannot be read. ${errorMessage(error)}`);
  }
}

/** Only its owner may read the file, because it can hold secrets. */
export async function writeConfigFile(file: string, table: Table): Promise<void> {
  mkdirSync(path.dirname(file), { recursive: true });
  await writeWhole(file, `${stringify(table).trimEnd()}\n`, { mode: 0o600 });
}
