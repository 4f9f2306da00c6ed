import type { Command } from "commander";
import { runHook } from "@/lib/agent-clients/hook/run-hook";
import type { CommonOptions } from "../cli";

export function addTo(program: Command): void {
  const hook = program
    .command("hook")
    .description("report an edit from an agent client's hook; `connect` sets it up")
    .action(() => runHook(process.env, hook.optsWithGlobals<CommonOptions>().handle));
}
