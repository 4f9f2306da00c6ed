import path from "node:path";
import type { Environment } from "@/lib/platform/config/paths";
import { quote } from "@/lib/platform/text/format";
import type { ClientName } from "../adapters/adapter";

/** How an agent client is to run this same program, against this same Hall. */
export interface Launcher {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: HallAddress;
  readonly platform: NodeJS.Platform;
}

/** The variables that choose a Hall, and the hook's flag for each. */
export const ADDRESS_FLAGS = { MYCELIUM_API_URL: "url", MYCELIUM_DATA_DIR: "data-dir" } as const;

export type HallAddress = Readonly<Partial<Record<keyof typeof ADDRESS_FLAGS, string>>>;

const { existsSync } = process.getBuiltinModule("node:fs");

export function findOnPath(env: Environment, command: string): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  return (env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => folder !== "")
    .flatMap((folder) => endings.map((ending) => path.join(folder, command + ending)))
    .find((file) => existsSync(file));
}

/** What an agent types for `mycelium`. A variable before it would keep allow rules from matching. */
export function shellCommand({ command, args, platform }: Launcher): string {
  return toLine([command, ...args], platform);
}

/** The Hall's address is in flags, because Windows' shells cannot set a variable for one command. */
export function hookWords(launcher: Launcher, client: ClientName, flags: string[]): string[] {
  const address = Object.entries(ADDRESS_FLAGS).flatMap(([variable, flag]) => {
    const value = launcher.env[variable as keyof HallAddress];
    return value ? [`--${flag}`, value] : [];
  });
  return [launcher.command, ...launcher.args, "hook", "--client", client, ...flags, ...address];
}

export function hookCommand(launcher: Launcher, client: ClientName, flags: string[]): string {
  return toLine(hookWords(launcher, client, flags), launcher.platform);
}

/** The entry for an `mcpServers` table. */
export function mcpServer(
  { command, args, env }: Launcher,
  ...flags: string[]
): Record<string, unknown> {
  return { command, args: [...args, "mcp", ...flags], env };
}

/** On Windows a line may meet cmd, PowerShell or bash, which agree only on `"` and `/`. */
function toLine(words: readonly string[], platform: NodeJS.Platform): string {
  if (platform !== "win32") return words.map(quote).join(" ");
  return words
    .map((word) => word.replaceAll("\\", "/"))
    .map((word) => (/^[\w:./-]+$/.test(word) ? word : `"${word}"`))
    .join(" ");
}
