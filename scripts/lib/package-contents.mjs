import { lstatSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** @param {string} folder */
function listAll(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" });
}

/**
 * A line for each entry, which differs once the entry has been written to.
 * @param {string} folder
 */
export function stampFiles(folder) {
  return new Set(
    listAll(folder).map((file) => `${file} ${lstatSync(path.join(folder, file)).mtimeMs}`),
  );
}

/**
 * The package's own files that hold any of the texts.
 * @param {string} folder
 * @param {string[]} texts
 */
export function findTraces(folder, texts) {
  return listAll(folder)
    .filter((file) => !file.startsWith("node_modules"))
    .filter((file) => lstatSync(path.join(folder, file)).isFile())
    .flatMap((file) => {
      const content = readFileSync(path.join(folder, file));
      return texts.filter((text) => content.includes(text)).map((text) => `${file}: ${text}`);
    });
}
