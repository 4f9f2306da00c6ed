import fs from "node:fs";
import path from "node:path";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorCode, isMissing } from "@/lib/platform/errors/system-error";
import { foldFileName } from "@/lib/platform/files/file-identity";
import { folderOf, joinPath, keyOfFile, nameOf } from "../key";
import { preferredFile } from "./list-folder";

type Kind = "file" | "folder" | "link" | "other";

const EXTENSIONS = [".md", ".mD", ".Md", ".MD"];
const PLAIN_NAME = /^\w[\w.-]{0,200}$/;
const NOT_ON_WINDOWS = /[<>:"|?*]|[. ]\/|~\d(\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)/i;

/**
 * Finds keys on the disk by their exact names, so as to get one answer from file systems that do
 * and do not ignore case. It lists each folder at most once.
 */
export class KeyLocator {
  private readonly listings = new Map<string, Set<string>>();
  private readonly kinds = new Map<string, Kind | undefined>();

  constructor(private readonly roomDir: string) {}

  /** The key's file, if it has one that can be reached without following a link. */
  find(key: string): string | undefined {
    if (!this.isFolder(folderOf(key))) return undefined;
    const files = EXTENSIONS.map((extension) => key + extension).filter(
      (file) => this.kindOf(file) === "file",
    );
    return files.length > 0 ? files.reduce(preferredFile) : undefined;
  }

  isFolder(folder: string): boolean {
    return folder === "" || (this.isFolder(folderOf(folder)) && this.kindOf(folder) === "folder");
  }

  /** The file to write a key to. Later keys clash with it as if it were there already. */
  reserve(key: string): string {
    const existing = this.find(key);
    if (existing) return existing;
    if (process.platform === "win32" && NOT_ON_WINDOWS.test(key)) {
      throw new HallError("invalid", `Windows cannot name a file "${key}". Choose another key.`);
    }
    this.reserveFolder(key, folderOf(key));
    this.reserveName(key, `${key}.md`, "file");
    return `${key}.md`;
  }

  private reserveFolder(key: string, folder: string): void {
    if (this.isFolder(folder)) return;
    this.reserveFolder(key, folderOf(folder));
    this.reserveName(key, folder, "folder");
  }

  private reserveName(key: string, wanted: string, kind: Kind): void {
    const folder = folderOf(wanted);
    const names = this.list(folder);
    const folded = foldFileName(nameOf(wanted));
    for (const name of names) {
      if (foldFileName(name) !== folded) continue;
      const existing = joinPath(folder, name);
      const existingKind = this.kindOf(existing);
      if (existingKind === undefined) continue;
      if (existingKind !== kind) throw blocked(key, existing, existingKind, kind);
      if (kind === "file") throw clash(key, keyOfFile(existing) ?? existing);

      const respelled = existing + key.slice(wanted.length);
      throw clash(key, this.find(respelled) ? respelled : `${existing}/`);
    }
    names.add(nameOf(wanted));
    this.kinds.set(wanted, kind);
  }

  private kindOf(entry: string): Kind | undefined {
    if (!this.kinds.has(entry)) this.kinds.set(entry, this.readExactly(entry));
    return this.kinds.get(entry);
  }

  /** A listing of thousands is slow, and needless where the disk is seen to tell the cases apart. */
  private readExactly(entry: string): Kind | undefined {
    const [folder, name] = [folderOf(entry), nameOf(entry)];
    const read = (spelling: string): Kind | undefined =>
      readKind(path.join(this.roomDir, folder, spelling));
    if (PLAIN_NAME.test(name)) {
      const kind = read(name);
      if (kind === undefined || read(name.toUpperCase()) === undefined) return kind;
    }
    return this.list(folder).has(name) ? read(name) : undefined;
  }

  private list(folder: string): Set<string> {
    const names =
      this.listings.get(folder) ??
      new Set(ifReachable(() => fs.readdirSync(path.join(this.roomDir, folder))));
    this.listings.set(folder, names);
    return names;
  }
}

function readKind(entry: string): Kind | undefined {
  const stats = ifReachable(() => fs.lstatSync(entry, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  if (stats.isFile()) return "file";
  if (stats.isDirectory()) return "folder";
  return stats.isSymbolicLink() ? "link" : "other";
}

function ifReachable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error) || errorCode(error) === "EACCES") return undefined;
    throw error;
  }
}

function blocked(key: string, existing: string, existingKind: Kind, wantedKind: Kind): HallError {
  if (existingKind === "link") {
    const detail = `The key "${key}" leads through "${existing}", a symbolic link, and links are not followed. Choose another key.`;
    return new HallError("invalid", detail, { code: "key_outside_room" });
  }
  const detail = `The key "${key}" needs a ${wantedKind} where "${existing}" is. Choose another key.`;
  return new HallError("conflict", detail, { code: "key_blocked" });
}

function clash(key: string, existing: string): HallError {
  const detail = `The key "${key}" clashes with "${existing}": some file systems cannot tell names apart by case or Unicode form. Use that spelling, or a different name.`;
  return new HallError("conflict", detail, { code: "key_clash", existing_key: existing });
}
