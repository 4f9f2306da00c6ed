import type { Command } from "commander";
import { applyConfig } from "@/lib/host/contract";
import { configFileOf } from "@/lib/platform/config/config-file";
import {
  findOverride,
  findSetting,
  loadSettings,
  loadWithSources,
  removeSetting,
  saveSetting,
} from "@/lib/platform/config/load-settings";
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
  config.command("unset <key>").description("remove a stored setting").action(action(unset));
  config
    .command("apply")
    .description("have the running Hall read its settings again")
    .action(action(apply));
}

function show(cli: Cli): void {
  const { settings, sources, notices } = loadWithSources(cli.env);
  const shown = showSettings(settings);
  const rows = Object.entries(shown).map(([key, value]) => {
    return [key, String(value ?? "(unset)"), sources[key] ? `from ${sources[key]}` : ""];
  });
  cli.show(shown, [`# ${configFileOf(cli.env)}`, ...columns(rows), ...notices]);
}

function get(cli: Cli, key: string): void {
  const value = showSettings(loadSettings(cli.env))[findSetting(key).key];
  cli.show({ key, value }, String(value ?? ""));
}

async function set(cli: Cli, key: string, value: string | undefined): Promise<void> {
  findSetting(key);
  await saveSetting(cli.env, key, (await textOrInput(value, "value")).trim());
  const file = configFileOf(cli.env);
  cli.show({ key, file }, [
    `Saved ${key} in ${file}.`,
    warnOfVariable(cli, key),
    "Next: mycelium config apply",
  ]);
}

async function unset(cli: Cli, key: string): Promise<void> {
  const removed = await removeSetting(cli.env, key);
  const file = configFileOf(cli.env);
  cli.show({ key, file, removed }, [
    removed ? `Removed ${key} from ${file}.` : `${key} is not in ${file}.`,
    warnOfVariable(cli, key),
    removed && "Next: mycelium config apply",
  ]);
}

function warnOfVariable({ env }: Cli, key: string): string | undefined {
  const variable = findOverride(env, key);
  return variable && `But ${variable} is set, and wins. Unset it.`;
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
