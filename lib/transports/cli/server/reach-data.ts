import path from "node:path";
import { APP_DIR, importProgram } from "@/lib/agent-clients/app-dir";
import { CliError } from "@/lib/agent-clients/errors";
import type { Offline } from "@/lib/host";
import { loadSettings } from "@/lib/platform/config/load-settings";
import { dataDirOf } from "@/lib/platform/config/paths";
import type { HallError } from "@/lib/platform/errors/hall-error";
import { ApiError } from "@/lib/transports/client/client";
import type { Cli } from "../cli";
import { findOwnHall, probeHall } from "./probe-hall";

export const OFFLINE_HELP = "work on the data folder itself; the default if no Hall is running";

/**
 * Whether a backup or a restore goes through a server. When a data folder is named, some other
 * Hall that answers on the usual port is never taken for its own.
 */
export async function isServed({ env, url }: Cli, offline: boolean | undefined): Promise<boolean> {
  if (offline) return false;
  if (loadSettings(env).cli.api_url || (await findOwnHall(env))) return true;
  return !env.MYCELIUM_DATA_DIR && (await probeHall(url)) !== undefined;
}

export function describePlace({ env, url }: Cli, served: boolean): string {
  return served ? `the Hall at ${url}` : `the stopped Hall in ${dataDirOf(env)}`;
}

/** That code is built with the server, so its errors are of other classes than ours. */
export async function withoutServer<T>(work: (offline: Offline) => Promise<T>): Promise<T> {
  const program = path.join(APP_DIR, ".build", "offline.mjs");
  try {
    const { offline } = (await importProgram(program)) as { offline: Offline };
    return await work(offline);
  } catch (error) {
    const { name, message, status, body } = error as Omit<HallError, "name"> & { name: string };
    if (name === "HallError") throw new ApiError(status, body);
    throw name === "StartError" ? new CliError(message) : error;
  }
}
