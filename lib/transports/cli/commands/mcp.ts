import type { Command } from "commander";
import type { CommonOptions } from "../cli";

export function addTo(program: Command): void {
  const command = program
    .command("mcp")
    .description("serve the Hall's tools over MCP on stdio; `connect` sets it up")
    .option("--dir <folder>", "where the agent works, if its client starts this elsewhere")
    .action(() => serve(command.optsWithGlobals()));
}

async function serve({ handle, room, dir }: CommonOptions & { dir?: string }): Promise<void> {
  if (dir) process.chdir(dir);
  const { runStdioServer } = await import("@/lib/transports/cli/mcp-stdio");
  await runStdioServer({ env: process.env, handle, room });
}
