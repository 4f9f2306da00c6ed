import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { prepare } from "@/scripts/lib/prepare.mjs";

export default async function setup() {
  // Tests in process start the built workers.
  await prepare({ pages: false });

  // A worker is ended with its shared Hall still open, so its data folder is removed from here.
  const dataFolders = await mkdtemp(path.join(os.tmpdir(), "mycelium-"));
  process.env.TEST_DATA_FOLDERS = dataFolders;
  return () => rm(dataFolders, { recursive: true, force: true, maxRetries: 3 });
}
