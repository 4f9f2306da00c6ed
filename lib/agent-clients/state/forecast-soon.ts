import path from "node:path";
import { findCheckout } from "@/lib/git/find-workplace";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { digest } from "./state-file";

const { mkdirSync, renameSync, rmSync, statSync, writeFileSync } =
  process.getBuiltinModule("node:fs");

// A clone has at most one background forecast running and one queued, each marked by a file.

/** An older mark was left by a process that died. */
const STALE_MS = 20_000;
const POLL_MS = 50;

/**
 * Starts `mycelium forecast` in a process of its own, unless one is queued already. It never
 * throws or waits. `delayMs` is for a caller that runs before the edit that it is to see.
 */
export function forecastSoon(env: Environment, folder: string, delayMs = 0): void {
  if (env.MYCELIUM_AUTO_FORECAST === "off") return;
  try {
    const checkout = findCheckout(folder);
    if (!checkout) return;
    const { queued } = marksOf(env, checkout.commonDir);
    if (isFresh(queued)) return;
    mkdirSync(path.dirname(queued), { recursive: true });
    writeFileSync(queued, "");

    const { spawn } = process.getBuiltinModule("node:child_process");
    const args = [process.argv[1] ?? "", "forecast", "--background", String(delayMs)];
    spawn(process.execPath, args, {
      cwd: checkout.top,
      env: { ...env, MYCELIUM_DATA_DIR: dataDirOf(env) } as Environment as NodeJS.ProcessEnv,
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    })
      .on("error", () => rmSync(queued, { force: true }))
      .unref();
  } catch {
    // A forecast is advice, and no reason to fail the edit.
  }
}

/** For the process that `forecastSoon` starts. An edit from now on queues another. */
export async function inForecastTurn(
  env: Environment,
  commonDir: string,
  delayMs: number,
  work: () => Promise<unknown>,
): Promise<void> {
  const { setTimeout: sleep } = process.getBuiltinModule("node:timers/promises");
  const { queued, running } = marksOf(env, commonDir);
  await sleep(delayMs);
  while (isFresh(running)) await sleep(POLL_MS);

  writeFileSync(queued, String(process.pid));
  renameSync(queued, running);
  try {
    await work();
  } finally {
    rmSync(running, { force: true });
  }
}

function marksOf(env: Environment, commonDir: string): { queued: string; running: string } {
  const stem = path.join(dataDirOf(env), "cli", "forecasts", digest([commonDir]));
  return { queued: `${stem}.queued`, running: `${stem}.running` };
}

function isFresh(mark: string): boolean {
  const markedAt = statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.abs(Date.now() - markedAt) < STALE_MS;
}
