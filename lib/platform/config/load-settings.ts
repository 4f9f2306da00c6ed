import type * as z from "zod";
import { StartError } from "@/lib/platform/errors/hall-error";
import { configFileOf, readConfigFile, type Table, writeConfigFile } from "./config-file";
import type { Environment } from "./paths";
import { type Setting, SETTINGS, type Settings, settingsSchema } from "./settings";

/** The defaults, under `config.toml`, under the environment. */
export function loadSettings(env: Environment): Settings {
  const file = configFileOf(env);
  let table = readConfigFile(file);
  for (const setting of SETTINGS) {
    const text = env[setting.variable];
    if (text) table = withValue(table, setting, readValue(setting, text, setting.variable));
  }

  const result = settingsSchema.safeParse(table);
  if (result.success) return result.data;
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

export function findSetting(key: string): Setting {
  const setting = SETTINGS.find((candidate) => candidate.key === key);
  if (setting) return setting;
  throw new StartError(`There is no setting ${key}. The settings are: ${allKeys()}.`);
}

function readValue(setting: Setting, text: string, shownAs: string): unknown {
  const asText = setting.schema.safeParse(text);
  const isNumeric = text.trim() !== "" && Number.isFinite(Number(text));
  const result = !asText.success && isNumeric ? setting.schema.safeParse(Number(text)) : asText;
  if (result.success) return result.data;

  const shown = setting.isSecret ? "" : ` (${JSON.stringify(text)})`;
  throw new StartError(`${shownAs} has a bad value${shown}. ${result.error.issues[0]?.message}.`);
}

function withValue(table: Table, { section, name }: Setting, value: unknown): Table {
  const fields = table[section];
  return { ...table, [section]: { ...(typeof fields === "object" && fields), [name]: value } };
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
