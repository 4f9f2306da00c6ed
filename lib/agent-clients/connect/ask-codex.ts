import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export interface CodexHook {
  readonly key: string;
  readonly command?: string;
  readonly enabled: boolean;
  readonly currentHash: string;
  readonly trustStatus: string;
}

const PATIENCE_MS = 20_000;

/** The hooks that Codex would load in a folder, from its app server. Undefined if it does not say. */
export async function listCodexHooks(
  program: string,
  folder: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<CodexHook[] | undefined> {
  const codex = spawn(program, ["app-server"], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: PATIENCE_MS,
  });
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "mycelium", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [folder] } },
  ];
  codex.on("error", () => {}).stdin.on("error", () => {});
  for (const request of requests) codex.stdin.write(`${JSON.stringify(request)}\n`);

  try {
    for await (const line of createInterface(codex.stdout)) {
      const answer = JSON.parse(line) as {
        id?: number;
        result?: { data: { hooks: CodexHook[] }[] };
      };
      if (answer.id === 2) return answer.result?.data[0]?.hooks;
    }
    return undefined;
  } finally {
    codex.stdin.end();
    codex.kill();
  }
}
