import type * as z from "zod";
import { StartError } from "@/lib/platform/errors/hall-error";
import { configFileOf, readConfigFile, type Table, writeConfigFile } from "./config-file";
import type { Environment } from "./paths";
import { EMBEDDED, type Setting, SETTINGS, type Settings, settingsSchema } from "./settings";

export interface LoadedSettings {
  readonly settings: Settings;
  /** By key: the name of a variable, or `config.toml`. A default has none. */
  readonly sources: Readonly<Record<string, string | undefined>>;
  /** What the owner should know of variables that may have been set for another program. */
  readonly notices: readonly string[];
}

export function loadSettings(env: Environment): Settings {
  return loadWithSources(env).settings;
}

/** The defaults, under `config.toml`, under shared variables, under the Hall's own. */
export function loadWithSources(env: Environment): LoadedSettings {
  const file = configFileOf(env);
  let table = readConfigFile(file);
  const sources: Record<string, string | undefined> = {};
  const notices: string[] = [];

  for (const setting of SETTINGS) {
    const stored = fieldsOf(table, setting)[setting.name];
    const { variable, notice } = chooseVariable(setting, env, stored);
    if (notice) notices.push(notice);
    if (variable) {
      table = withValue(table, setting, readValue(setting, env[variable] ?? "", variable));
    }
    sources[setting.key] = variable ?? (stored === undefined ? undefined : "config.toml");
  }

  const result = settingsSchema.safeParse(table);
  if (result.success) return { settings: result.data, sources, notices };
  throw new StartError(result.error.issues.map((issue) => describe(issue, file)).join("\n"));
}

/** Stores one setting in `config.toml`, given as it would be typed. */
export async function saveSetting(env: Environment, key: string, text: string): Promise<void> {
  const setting = findSetting(key);
  const file = configFileOf(env);
  await writeConfigFile(
    file,
    withValue(readConfigFile(file), setting, readValue(setting, text, key)),
  );
}

/** Resolves to whether the file had it. Any key can go, since a stray one stops the start. */
export async function removeSetting(env: Environment, key: string): Promise<boolean> {
  const file = configFileOf(env);
  const table = readConfigFile(file);
  const [section = "", name = ""] = key.split(/\.(.*)/);
  const fields = fieldsOf(table, { section });
  if (!Object.hasOwn(fields, name)) {
    findSetting(key);
    return false;
  }

  delete fields[name];
  if (Object.keys(fields).length === 0) delete table[section];
  await writeConfigFile(file, table);
  return true;
}

/** The variable that wins over the file for this key. It answers even while other settings are bad. */
export function findOverride(env: Environment, key: string): string | undefined {
  const setting = SETTINGS.find((candidate) => candidate.key === key);
  const table = readConfigFile(configFileOf(env));
  return setting && chooseVariable(setting, env, fieldsOf(table, setting)[setting.name]).variable;
}

export function findSetting(key: string): Setting {
  const setting = SETTINGS.find((candidate) => candidate.key === key);
  if (setting) return setting;
  throw new StartError(`There is no setting ${key}. The settings are: ${allKeys()}.`);
}

/** The variable that gives the setting its value, if any does. */
function chooseVariable(
  setting: Setting,
  env: Environment,
  stored: unknown,
): { variable?: string; notice?: string } {
  if (env[setting.variable]) return { variable: setting.variable };
  const shared = setting.sharedVariable;
  const text = shared && env[shared];
  if (!text) return {};

  if (shared === "DATABASE_URL") {
    if (stored === EMBEDDED || stored === text) return {};
    if (!/^\s*postgres(ql)?:/i.test(text)) {
      return { notice: "DATABASE_URL is not a PostgreSQL address, so it is ignored." };
    }
  }
  if (shared === "HF_ENDPOINT") {
    if (stored !== undefined) return {};
    if (!setting.schema.safeParse(text).success) {
      return { notice: "HF_ENDPOINT is not an http address, so it is ignored." };
    }
  }
  return { variable: shared };
}

function readValue(setting: Setting, text: string, shownAs: string): unknown {
  const asText = setting.schema.safeParse(text);
  const isNumeric = text.trim() !== "" && Number.isFinite(Number(text));
  const result = !asText.success && isNumeric ? setting.schema.safeParse(Number(text)) : asText;
  if (result.success) return result.data;

  const shown = setting.isSecret ? "" : ` (${JSON.stringify(text)})`;
  throw new StartError(`${shownAs} has a bad value${shown}. ${result.error.issues[0]?.message}.`);
}

function fieldsOf(table: Table, { section }: { section: string }): Table {
  const fields = table[section];
  return typeof fields === "object" ? (fields as Table) : {};
}

function withValue(table: Table, setting: Setting, value: unknown): Table {
  return { ...table, [setting.section]: { ...fieldsOf(table, setting), [setting.name]: value } };
}

function describe(issue: z.core.$ZodIssue, file: string): string {
  if (issue.code !== "unrecognized_keys") {
    return `${issue.path.join(".")} in ${file} has a bad value. ${issue.message}.`;
  }
  const unknown = issue.keys.map((key) => [...issue.path, key].join(".")).join(", ");
  return `${unknown} in ${file} is not a setting. The settings are: ${allKeys()}.`;
}

function allKeys(): string {
  return SETTINGS.map((setting) => setting.key).join(", ");
}
