import { spawnSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import path from "node:path";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { writeAtomic } from "@/lib/platform/files/write-atomic";
import {
  decodeText,
  DEFAULT_FORMAT,
  encodeText,
  type TextFormat,
} from "@/lib/platform/text/encoding";
import { CliError } from "../errors";
import { CLIENT_NAMES, type ClientName, CONNECTORS } from "./connectors";
import type { Launcher } from "./launcher";

/** One of a client's files, and our part in it. */
export interface SettingFile {
  /** From the top of a worktree. */
  readonly path: string;
  /** The text with our part present and current. A missing file is the empty text. */
  add(text: string): string;
  /** The text without our part. A file left empty is deleted. */
  remove(text: string): string;
}

export interface FileChange {
  readonly worktree: string;
  readonly file: string;
  readonly before: string;
  readonly after: string;
  readonly format: TextFormat;
}

/** Writes nothing, so that one file that cannot be merged stops the whole change. */
export function planChanges(
  worktree: string,
  files: readonly SettingFile[],
  edit: "add" | "remove",
): FileChange[] {
  return files.flatMap((setting) => {
    const file = path.join(worktree, setting.path);
    try {
      const { text: before, format } = read(file);
      const after = setting[edit](before);
      return after === before ? [] : [{ worktree, file, before, after, format }];
    } catch (error) {
      throw new CliError(
        `${file} cannot be merged with: ${errorMessage(error)}\nMend it and run this again. No file was changed.`,
      );
    }
  });
}

/** A link is written through and never deleted: CLAUDE.md is often one to AGENTS.md. */
export async function applyChange({ worktree, file, after, format }: FileChange): Promise<void> {
  if (after === "" && !lstatSync(file).isSymbolicLink()) {
    rmSync(file);
    removeEmptyFolders(path.dirname(file), worktree);
    return;
  }
  mkdirSync(path.dirname(file), { recursive: true });
  await writeAtomic(file, encodeText(after, format));
}

function read(file: string): { text: string; format: TextFormat } {
  try {
    const decoded = decodeText(readFileSync(file));
    if (decoded) return decoded;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return { text: "", format: DEFAULT_FORMAT };
    throw error;
  }
  throw new CliError("it is not text.");
}

function removeEmptyFolders(from: string, upTo: string): void {
  try {
    for (let folder = from; folder !== upTo; folder = path.dirname(folder)) rmdirSync(folder);
  } catch {
    // The first folder that holds anything else ends the climb.
  }
}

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
