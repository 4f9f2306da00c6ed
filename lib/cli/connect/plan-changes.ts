import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { errorCode, errorMessage } from "@/lib/errors/system-error";
import { writeWhole } from "@/lib/files/write-whole";
import { decodeText, DEFAULT_FORMAT, encodeText, type TextFormat } from "@/lib/text/encoding";
import { CliError } from "../errors";
import type { SettingFile } from "./setting-file";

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
  await writeWhole(file, encodeText(after, format));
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
