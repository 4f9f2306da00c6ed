import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";

/** Every folder here is one release, as scripts/record-release.mjs wrote it. */
export const RELEASES = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const read = (file: string) => readFileSync(path.join(import.meta.dirname, name, file));
    const readJson = (file: string) => JSON.parse(gunzipSync(read(file)).toString());
    return { name, read, readJson };
  });
