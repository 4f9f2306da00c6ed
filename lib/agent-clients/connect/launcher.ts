import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { quote } from "@/lib/platform/text/format";
import type { Mapping } from "@/lib/platform/text/parse-object";
import { APP_DIR } from "../app-dir";

/** How an agent client is to run this same program, against this same Hall. */
export interface Launcher {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

const BIN = path.join(APP_DIR, "bin", "mycelium.mjs");

export function findLauncher(env: Environment): Launcher {
  const settings = {
    ...(env.MYCELIUM_API_URL && { MYCELIUM_API_URL: env.MYCELIUM_API_URL }),
    ...(env.MYCELIUM_DATA_DIR && { MYCELIUM_DATA_DIR: dataDirOf(env) }),
  };
  return isOnPath(env)
    ? { command: "mycelium", args: [], env: settings }
    : { command: process.execPath, args: [BIN], env: settings };
}

/** Not counting the folders that npm puts on the PATH only while it runs a script. */
export function isOnPath(env: Environment): boolean {
  const found = (env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .map((folder) => path.join(folder, "mycelium"))
    .find((file) => existsSync(file));
  return found !== undefined && realpathSync(found) === realpathSync(BIN);
}

export function shellCommand({ command, args, env }: Launcher): string {
  if (process.platform === "win32") {
    return [command, ...args].map((word) => `"${word.replaceAll("\\", "/")}"`).join(" ");
  }
  const settings = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  return [...settings, ...[command, ...args].map(quote)].join(" ");
}

/** The entry for an `mcpServers` table. */
export function mcpServer({ command, args, env }: Launcher, ...flags: string[]): Mapping {
  return { command, args: [...args, "mcp", ...flags], ...(Object.keys(env).length > 0 && { env }) };
}
