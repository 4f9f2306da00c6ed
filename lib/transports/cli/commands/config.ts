import type { Command } from "commander";
import { applyConfig } from "@/lib/host/contract";
import { configFileOf } from "@/lib/platform/config/config-file";
import { findSetting, loadSettings, saveSetting } from "@/lib/platform/config/load-settings";
import { showSettings } from "@/lib/platform/config/settings";
import { columns } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { textOrInput } from "../input/read-text";

export function addTo(program: Command): void {
  const config = program.command("config").description("the settings in config.toml");
  config.command("show").description("list every setting").action(action(show));
  config.command("get <key>").description("print one setting").action(action(get));
  config
    .command("set <key> [value]")
    .description("store a setting; without a value, standard input, which suits a secret")
    .action(action(set));
  config
    .command("apply")
    .description("have the running Hall read its settings again")
    .action(action(apply));
}

function show(cli: Cli): void {
  const settings = showSettings(loadSettings(cli.env));
  const rows = Object.entries(settings).map(([key, value]) => {
    const { variable } = findSetting(key);
    return [key, String(value ?? "(unset)"), cli.env[variable] ? `from ${variable}` : ""];
  });
  cli.show(settings, [`# ${configFileOf(cli.env)}`, ...columns(rows)]);
}

function get(cli: Cli, key: string): void {
  const value = showSettings(loadSettings(cli.env))[findSetting(key).key];
  cli.show({ key, value }, String(value ?? ""));
}

async function set(cli: Cli, key: string, value: string | undefined): Promise<void> {
  const { variable } = findSetting(key);
  await saveSetting(cli.env, key, (await textOrInput(value, "value")).trim());
  const file = configFileOf(cli.env);
  cli.show({ key, file }, [
    `Saved ${key} in ${file}.`,
    cli.env[variable] ? `But ${variable} is set, and wins. Unset it.` : null,
    "Next: mycelium config apply",
  ]);
}

async function apply(cli: Cli): Promise<void> {
  const result = await cli.client.call(applyConfig, {});
  const [applied, later] = [result.applied.join(", "), result.needs_restart.join(", ")];
  cli.show(result, [
    !applied && !later && "Nothing has changed.",
    applied ? `Applied ${applied}.` : null,
    later ? `Read only at start: ${later}. Next: mycelium down && mycelium up` : null,
  ]);
}
