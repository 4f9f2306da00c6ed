import { findCheckout } from "@/lib/git/find-workplace";
import { readGitConfig } from "@/lib/git/read-config";
import type { Environment } from "@/lib/platform/config/paths";
import type { HallAddress } from "../connect/launcher";

/**
 * An agent's shell lacks the variables that `connect` was run with, and may not set them before a
 * command, or no allow rule would match. So they are in the clone's git config, which no commit carries.
 */
const KEYS = [
  ["MYCELIUM_API_URL", "mycelium.url"],
  ["MYCELIUM_DATA_DIR", "mycelium.datadir"],
] as const;

/** The Hall that this project was connected to, unless the environment names another. */
export function findProjectHall(env: Environment, folder: string): HallAddress {
  const checkout = findCheckout(folder);
  const config = checkout && readGitConfig(checkout.commonDir);
  const kept = KEYS.map(([variable, key]) => [variable, config?.get(key)] as const);
  if (kept.some(([variable, value]) => env[variable] && env[variable] !== value)) return {};
  return Object.fromEntries(kept.filter(([, value]) => value));
}

/** An empty address forgets it. */
export function keepProjectHall(folder: string, address: HallAddress): void {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  for (const [variable, key] of KEYS) {
    const value = address[variable];
    const change = value ? ["--replace-all", key, value] : ["--unset-all", key];
    spawnSync("git", ["config", "--local", ...change], { cwd: folder });
  }
}
