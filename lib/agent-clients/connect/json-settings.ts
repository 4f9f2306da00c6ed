import { isDeepStrictEqual } from "node:util";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { isMapping, type Mapping } from "@/lib/platform/text/parse-object";
import { CliError } from "../errors";
import type { SettingFile } from "./plan-changes";

/** Ours however it was launched when it was written, so that a moved checkout leaves no twin. */
const OUR_HOOK = /\bmycelium(\.mjs)?['"]? hook\b/;

/** `mcpServers.mycelium`. Variables that the user has added to its `env` stay. */
export function mcpEntry(path: string, server: Mapping): SettingFile {
  return jsonFile(path, {
    add(settings) {
      const servers = tableAt(settings, "mcpServers");
      const present = tableAt(servers, "mycelium");
      const env = { ...tableAt(present, "env"), ...tableAt(server, "env") };
      const mycelium = withEntry(server, "env", env);
      return { ...settings, mcpServers: { ...servers, mycelium } };
    },
    remove(settings) {
      const { mycelium, ...others } = tableAt(settings, "mcpServers");
      return mycelium ? withEntry(settings, "mcpServers", others) : settings;
    },
  });
}

/** One entry in the list of each event under `hooks`. `required` is what the format asks for. */
export function hookEntries(path: string, ours: Mapping, required: Mapping = {}): SettingFile {
  return jsonFile(path, {
    add(settings) {
      const hooks = { ...tableAt(settings, "hooks") };
      for (const [event, entry] of Object.entries(ours)) {
        const present = listAt(hooks, event);
        if (present.some((other) => isDeepStrictEqual(other, entry))) continue;
        hooks[event] = [...present.flatMap(withoutOurHook), entry];
      }
      return { ...required, ...settings, hooks };
    },
    remove(settings) {
      const present = tableAt(settings, "hooks");
      let hooks = present;
      for (const event of Object.keys(ours)) {
        const kept = listAt(hooks, event).flatMap(withoutOurHook);
        if (!isDeepStrictEqual(kept, listAt(hooks, event))) hooks = withEntry(hooks, event, kept);
      }
      if (hooks === present) return settings;
      const rest = withEntry(settings, "hooks", hooks);
      return isDeepStrictEqual(rest, required) ? {} : rest;
    },
  });
}

/** An entry is a command, or a matcher with commands, among which the user may have put their own. */
function withoutOurHook(entry: unknown): unknown[] {
  if (!isMapping(entry)) return [entry];
  if (!Array.isArray(entry.hooks)) return OUR_HOOK.test(String(entry.command)) ? [] : [entry];
  const hooks = entry.hooks.flatMap(withoutOurHook);
  return hooks.length === 0 && entry.hooks.length > 0 ? [] : [{ ...entry, hooks }];
}

type Change = (settings: Mapping) => Mapping;

function jsonFile(path: string, { add, remove }: { add: Change; remove: Change }): SettingFile {
  return { path, add: (text) => rewrite(text, add), remove: (text) => rewrite(text, remove) };
}

/** Keeps the file's indent, and leaves alone a file whose meaning would not change. */
function rewrite(text: string, change: Change): string {
  const before = parse(text);
  const after = change(before);
  if (isDeepStrictEqual(before, after)) return text;
  if (Object.keys(after).length === 0) return "";

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const ending = text === "" || text.endsWith("\n") ? "\n" : "";
  return JSON.stringify(after, null, indent) + ending;
}

function parse(text: string): Mapping {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new CliError(`it is not plain JSON. ${errorMessage(error)}.`);
  }
  if (isMapping(value)) return value;
  throw new CliError("it does not hold a JSON object.");
}

function tableAt(table: Mapping, key: string): Mapping {
  const value = table[key] ?? {};
  if (isMapping(value)) return value;
  throw new CliError(`its "${key}" is not an object.`);
}

function listAt(table: Mapping, key: string): unknown[] {
  const value = table[key] ?? [];
  if (Array.isArray(value)) return value;
  throw new CliError(`its "${key}" is not a list.`);
}

/** Without the key, if the value is empty. */
function withEntry(table: Mapping, key: string, value: object): Mapping {
  const { [key]: dropped, ...rest } = table;
  return Object.keys(value).length > 0 ? { ...table, [key]: value } : rest;
}
