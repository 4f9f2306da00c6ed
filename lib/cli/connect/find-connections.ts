import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { CLIENT_NAMES, type ClientName, CONNECTORS } from "./connectors";
import type { Launcher } from "./launcher";
import { planChanges } from "./plan-changes";

/** `outdated` is connected, but not as `connect` would do it now. */
export type Connection = "connected" | "outdated" | "absent" | "unreadable";

export function connectionOf(worktree: string, client: ClientName, launcher: Launcher): Connection {
  const files = CONNECTORS[client].files(launcher);
  try {
    if (planChanges(worktree, files.slice(0, 1), "remove").length === 0) return "absent";
    return planChanges(worktree, files, "add").length === 0 ? "connected" : "outdated";
  } catch {
    return "unreadable";
  }
}

export function connectedClients(worktree: string, launcher: Launcher): ClientName[] {
  return CLIENT_NAMES.filter((client) =>
    ["connected", "outdated"].includes(connectionOf(worktree, client, launcher)),
  );
}

/** Every checkout of the repository that is still on disk. */
export function listWorktrees(folder: string): string[] {
  const git = spawnSync("git", ["worktree", "list", "--porcelain"], {
    cwd: folder,
    encoding: "utf8",
  });
  const lines = git.status === 0 ? git.stdout.split(/\r?\n/) : [];
  return lines
    .filter((line, index) => line.startsWith("worktree ") && lines[index + 1] !== "bare")
    .map((line) => line.slice("worktree ".length))
    .filter((worktree) => existsSync(worktree))
    .map((worktree) => realpathSync.native(worktree));
}
