import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** Every entry under a folder, with the checksum of each file. */
export function readTree(folder: string) {
  const describe = (file: string) =>
    lstatSync(file).isFile() ? createHash("sha1").update(readFileSync(file)).digest("hex") : "";
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(names.map((name) => [name, describe(path.join(folder, name))]));
}
