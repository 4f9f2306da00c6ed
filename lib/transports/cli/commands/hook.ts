import type { Command } from "commander";
import { runHook } from "@/lib/agent-clients/hook/run-hook";

export function addTo(program: Command): void {
  const hook = program
    .command("hook")
    .description("answer an agent client's hook, given as JSON on stdin; `connect` sets it up")
    .option("--client <name>", "whose hook it is")
    .option("--guard", "refuse a first edit of a file that another agent is changing")
    .option("--wake", "wait, and wake the idle agent when something needs it")
    .option("--work", "with --wake: also for a task that is ready")
    .option("--url <address>", "as MYCELIUM_API_URL")
    .option("--data-dir <folder>", "as MYCELIUM_DATA_DIR")
    .action(() => runHook(process.env, hook.optsWithGlobals()));
}
