import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { prepare } from "./lib/prepare.mjs";
import { ROOT } from "./lib/run.mjs";

// A build leaves earlier chunks for whatever is still running. A package must not carry them.
for (const stale of [".stamp", "server-chunks"]) {
  rmSync(path.join(ROOT, ".build", stale), { recursive: true, force: true });
}
await prepare();

// Next notes where it was built, and never goes back there.
const serverFiles = path.join(ROOT, ".next", "required-server-files.json");
const builtAt = JSON.parse(readFileSync(serverFiles, "utf8")).appDir;
const relative = readFileSync(serverFiles, "utf8").replaceAll(JSON.stringify(builtAt), '"."');
rmSync(serverFiles);
writeFileSync(serverFiles, relative);

const { composeNotices, NOTICES_FILE } = await import("./lib/notices.mjs");
writeFileSync(path.join(ROOT, NOTICES_FILE), await composeNotices());
