import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { neutralEnv } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { EMPTY_ROUTE, startBareServer } from "./baselines";
import { readMemory } from "./calls";
import { countPending, ROOM } from "./fill-room";
import type { Measure, Stage } from "./stage";
import { compare, timed } from "./timing";
import { Writer } from "./writer";

function binOf({ appDir }: Stage): string {
  const { bin } = JSON.parse(readFileSync(path.join(appDir, "package.json"), "utf8"));
  return path.join(appDir, bin.mycelium);
}

const EDIT = JSON.stringify({
  session_id: "benchmark",
  cwd: ROOT,
  hook_event_name: "PreToolUse",
  tool_name: "Edit",
  tool_input: { file_path: path.join(ROOT, "README.md") },
});

function timeNode({ hall, dataDir }: Stage, args: string[], input?: string): Promise<number> {
  // Extra certificates slow every start of Node alike, which would flatter the ratio.
  const { NODE_EXTRA_CA_CERTS, ...plainEnv } = neutralEnv();
  const settings = { MYCELIUM_API_URL: hall.url, MYCELIUM_DATA_DIR: dataDir };
  const env = { ...plainEnv, ...settings, NODE_ENV: "production" as const };
  return timed(() => execFileSync(process.execPath, args, { env, input, stdio: "pipe" }));
}

function command(name: string, args: string[], input?: string): Measure {
  return {
    name,
    baseline: 'node -e ""',
    take: (stage) =>
      compare(
        () => timeNode(stage, [binOf(stage), ...args], input),
        () => timeNode(stage, ["-e", ""]),
        { blocks: 41, turns: 1, baselineTurns: 1 },
      ),
  };
}

export const COMMANDS: readonly Measure[] = [
  command("mycelium memory get", ["memory", "get", Writer.key(0), "-r", ROOM, "-H", "agent-0"]),
  command("mycelium hook", ["hook"], EDIT),
];

/** From the start of the process, the check for a stale build included, until a memory is read. */
export const RESTART: Measure = {
  name: "Restart, until the first answer",
  baseline: "bare Next",
  growth: 1.5,
  async take(stage) {
    const restart = async (): Promise<number> => {
      const time = await timed(() => stage.start().then(() => readMemory(stage, 0)));
      await stage.hall.send("GET", `/api/rooms/${ROOM}/memory?limit=1`);
      if ((await countPending(stage.hall)) > 0) throw new Error("A restart left notes to embed.");
      await stage.stop();
      return time;
    };
    const startBare = async (): Promise<number> => {
      const startedAt = performance.now();
      const bare = await startBareServer(path.join(stage.dataDir, "hall", "db"));
      await bare.connection.send("GET", EMPTY_ROUTE);
      const time = performance.now() - startedAt;
      await bare.stop();
      return time;
    };

    await stage.stop();
    const figure = await compare(restart, startBare, { blocks: 3, turns: 1, baselineTurns: 1 });
    await stage.start();
    return figure;
  },
};
