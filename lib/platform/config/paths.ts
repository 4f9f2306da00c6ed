import os from "node:os";
import path from "node:path";
import type { Settings } from "./settings";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Paths {
  /** The installed app: its migrations, and its built workers under `.build/`. */
  readonly app: string;
  readonly data: string;
  readonly rooms: string;
  /** The server's own state. */
  readonly state: string;
  readonly trash: string;
  readonly snapshots: string;
  readonly models: string;
}

export function dataDirOf(env: Environment): string {
  return expand(env.MYCELIUM_DATA_DIR || "~/.mycelium", callerDirOf(env));
}

export function resolvePaths(app: string, env: Environment, settings: Settings): Paths {
  const data = dataDirOf(env);
  const models = settings.embeddings.model_dir;
  return {
    app,
    data,
    rooms: path.join(data, "rooms"),
    state: path.join(data, "hall"),
    trash: path.join(data, "hall", "trash"),
    snapshots: path.join(data, "hall", "snapshots"),
    models: models
      ? expand(models, callerDirOf(env))
      : path.join(cacheDirOf(env), "mycelium-hall", "models"),
  };
}

/** npm runs scripts from the package's folder, and keeps the one that they were typed in here. */
function callerDirOf(env: Environment): string {
  return env.INIT_CWD ?? process.cwd();
}

function expand(folder: string, relativeTo: string): string {
  const fromHome = /^~(?=$|[\\/])/;
  return path.resolve(
    relativeTo,
    folder.replace(fromHome, () => os.homedir()),
  );
}

function cacheDirOf(env: Environment): string {
  if (env.XDG_CACHE_HOME) return env.XDG_CACHE_HOME;
  if (process.platform === "darwin") return path.join(os.homedir(), "Library", "Caches");
  if (process.platform === "win32" && env.LOCALAPPDATA) return env.LOCALAPPDATA;
  return path.join(os.homedir(), ".cache");
}
