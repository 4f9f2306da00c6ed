import type { Command } from "commander";
import { EXIT } from "@/lib/agent-clients/errors";
import { print } from "@/lib/agent-clients/print";
import { findHallUrl } from "@/lib/agent-clients/reach/find-hall-url";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { columns } from "@/lib/platform/text/format";
import { Cli, type CommonOptions } from "../cli";
import { checkHall } from "../doctor/check-hall";
import { checkInstall } from "../doctor/check-install";
import { checkProject } from "../doctor/check-project";
import { fail, type Finding } from "../doctor/finding";

export function addTo(program: Command): void {
  const command = program
    .command("doctor")
    .description("check the install, the Hall and this project, and say how to mend what is wrong")
    .action(() => doctor(command.optsWithGlobals()));
}

async function doctor(options: CommonOptions): Promise<void> {
  const findings = [...checkInstall(process.env), ...(await checkSurroundings(options))];
  const isWell = findings.every(({ status }) => status !== "fail");
  const rows = findings.flatMap(({ status, check, detail, fix }) => [
    [status, check, detail],
    ...(fix ? [["", "", `Fix: ${fix}`]] : []),
  ]);
  print(options.json ? JSON.stringify({ ok: isWell, findings }) : columns(rows));
  if (!isWell) process.exitCode = EXIT.refused;
}

/** Settings so broken that they give no address are a finding here, not an error. */
async function checkSurroundings(options: CommonOptions): Promise<Finding[]> {
  try {
    const cli = new Cli(process.env, options, await findHallUrl(process.env));
    return [...(await checkHall(cli)), ...(await checkProject(cli))];
  } catch (error) {
    return [fail("server", errorMessage(error), "Mend that, and run: mycelium doctor")];
  }
}
