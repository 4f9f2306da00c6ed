import { createReadStream } from "node:fs";
import { Parser } from "tar";
import { damaged, type Manifest, MANIFEST_FILE } from "./manifest";

/** Of a backup that has just been written, where it is the first entry. The rest is not read. */
export async function readManifest(file: string): Promise<Manifest> {
  const chunks: Buffer[] = [];
  let isWhole = false;
  const parser = new Parser({
    filter: (name) => name === MANIFEST_FILE,
    onReadEntry: (entry) =>
      entry.on("data", (chunk) => chunks.push(chunk)).on("end", () => (isWhole = true)),
  });
  for await (const chunk of createReadStream(file)) {
    parser.write(chunk as Buffer);
    if (isWhole) return JSON.parse(Buffer.concat(chunks).toString()) as Manifest;
  }
  throw damaged(`it has no ${MANIFEST_FILE}`);
}
