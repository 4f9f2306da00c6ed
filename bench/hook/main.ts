import { spawnSync } from "node:child_process";
import path from "node:path";
import { neutralEnv, startServer } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";

const RUNS = 41;

const EDIT = JSON.stringify({
  session_id: "benchmark",
  cwd: ROOT,
  hook_event_name: "PreToolUse",
  tool_name: "Edit",
  tool_input: { file_path: path.join(ROOT, "README.md") },
});

const server = await startServer();
// Extra certificates slow every start of Node alike, which would flatter the ratio.
const { NODE_EXTRA_CA_CERTS, ...plainEnv } = neutralEnv();

function timeNode(args: string[]): number {
  const env = { ...plainEnv, MYCELIUM_API_URL: server.url, MYCELIUM_DATA_DIR: server.dataDir };
  const startedAt = performance.now();
  const { stderr } = spawnSync(process.execPath, args, {
    env: { ...env, NODE_ENV: "production" },
    input: EDIT,
  });
  if (stderr.length > 0) throw new Error(String(stderr));
  return performance.now() - startedAt;
}

const HOOK = [path.join(ROOT, "bin", "mycelium.mjs"), "hook"];

function compare(condition: string): void {
  const pairs = Array.from({ length: RUNS }, () => [timeNode(["-e", ""]), timeNode(HOOK)]);
  const [bare = NaN, hook = NaN] = [0, 1].map(
    (column) => pairs.map((pair) => pair[column] ?? NaN).sort((a, b) => a - b)[(RUNS - 1) / 2],
  );
  console.log(
    `${condition}: ${hook.toFixed(1)} ms, ${(hook / bare).toFixed(2)} × node -e "" (${bare.toFixed(1)} ms)`,
  );
}

compare("An edit reported and answered");
await server.stop();
compare("With the Hall down");
