import { realpathSync } from "node:fs";
import path from "node:path";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { APP_DIR } from "../app-dir";
import { findOnPath, type Launcher } from "./launcher";

const BIN = path.join(APP_DIR, "bin", "mycelium.cjs");

export function findLauncher(env: Environment): Launcher {
  const { platform } = process;
  const address = {
    ...(env.MYCELIUM_API_URL && { MYCELIUM_API_URL: env.MYCELIUM_API_URL }),
    ...(env.MYCELIUM_DATA_DIR && { MYCELIUM_DATA_DIR: dataDirOf(env) }),
  };
  if (isOnPath(env)) return { command: "mycelium", args: [], env: address, platform };
  // PowerShell takes a quoted path at the start of a line for a string, and Node's has a space.
  const node = platform === "win32" && findOnPath(env, "node") ? "node" : process.execPath;
  return { command: node, args: [BIN], env: address, platform };
}

/** Not counting the folders that npm puts on the PATH only while it runs a script. */
export function isOnPath({ PATH = "" }: Environment): boolean {
  const lasting = PATH.split(path.delimiter).filter((folder) => !folder.includes("node_modules"));
  const found = findOnPath({ PATH: lasting.join(path.delimiter) }, "mycelium");
  return (
    found !== undefined && path.dirname(realpathSync(found)) === path.dirname(realpathSync(BIN))
  );
}
