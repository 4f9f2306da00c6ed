import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** The checkout or installed package. This code runs from `.build/cli/`. */
export const APP_DIR = path.resolve(fileURLToPath(import.meta.url), "../../..");

/** Given by `bin/bytecode.cjs`, because code that runs from kept bytecode cannot import. */
declare const importFile: (url: string) => Promise<unknown>;

/** Loads another of the app's programs into this process. */
export function importProgram(file: string): Promise<unknown> {
  return importFile(pathToFileURL(file).href);
}
