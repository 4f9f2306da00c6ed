import fs from "node:fs";
import path from "node:path";
import { isMissing } from "@/lib/platform/errors/system-error";
import { isDraft } from "@/lib/platform/files/write-atomic";
import { type Problem, unreadable } from "../format/note-file";
import { findKeyFault, isHidden, joinPath, keyOfFile } from "../key";

export interface FolderListing {
  readonly folders: string[];
  /** Each markdown file by its key. */
  readonly files: Map<string, string>;
  readonly problems: Problem[];
  /** The temporary files of writes that are under way, or were cut short. */
  readonly drafts: string[];
}

/** One level of a room, with every path relative to the room. A missing folder is empty. */
export function listFolder(roomDir: string, folder: string): FolderListing {
  const listing: FolderListing = { folders: [], files: new Map(), problems: [], drafts: [] };
  try {
    const dir = path.join(roomDir, folder);
    if (folder !== "" && !fs.lstatSync(dir).isDirectory()) return listing;
    for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
      if (!isHidden(entry.name)) addEntry(listing, joinPath(folder, entry.name), entry);
      else if (isDraft(entry.name)) listing.drafts.push(path.join(dir, entry.name));
    }
  } catch (error) {
    if (!isMissing(error)) listing.problems.push(unreadable(folder || ".", error));
  }
  return listing;
}

/** Of files that differ only in the case of their extension, `.md` sorts last and is the memory. */
export function preferredFile(first: string, second: string): string {
  return first > second ? first : second;
}

function addEntry(listing: FolderListing, file: string, entry: fs.Dirent): void {
  const key = keyOfFile(file);
  if (entry.isDirectory()) {
    listing.folders.push(file);
  } else if (entry.isSymbolicLink()) {
    listing.problems.push({ file, message: "is a symbolic link, and links are not followed" });
  } else if (entry.isFile() && key !== undefined) {
    addFile(listing, key, file);
  }
}

function addFile({ files, problems }: FolderListing, key: string, file: string): void {
  const fault = findKeyFault(key);
  if (fault) {
    problems.push({ file, message: `needs another name: a key ${fault}` });
    return;
  }
  const rival = files.get(key) ?? file;
  const kept = preferredFile(rival, file);
  files.set(key, kept);
  if (rival !== file) {
    const message = `has the same key as ${kept}; rename one of them`;
    problems.push({ file: kept === file ? rival : file, message });
  }
}
