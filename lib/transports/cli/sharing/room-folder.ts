import fs from "node:fs";
import path from "node:path";
import { CliError } from "@/lib/agent-clients/errors";
import { findKeyFault, isShared, keyOfFile } from "@/lib/modules/memory/contract";
import { formatBytes, LIMITS } from "@/lib/platform/config/limits";
import {
  decodeText,
  DEFAULT_FORMAT,
  encodeText,
  type TextFormat,
} from "@/lib/platform/text/encoding";
import { digestOf, digestOfRemoval } from "@/lib/platform/text/note-digest";

export interface FolderNote {
  readonly key: string;
  readonly file: string;
  readonly text: string;
  readonly digest: string;
  readonly format: TextFormat;
}

const LINEAGE = ".lineage";
const LINEAGE_HEADING =
  "# Written by `mycelium room export`. It tells an import who changed what.\n";
const DIGEST = /^[\da-f]{16}$/;
const MAX_FILE_BYTES = 2 * LIMITS.memoryBytes;

/** An exported room in a checkout. It comes from a repository, so no link in it is followed. */
export class RoomFolder {
  readonly notes = new Map<string, FolderNote>();
  /** By key: why a markdown file is neither imported nor written over. */
  readonly unreadable = new Map<string, string>();
  readonly lineage = new Set<string>();

  constructor(readonly dir: string) {
    if (!fs.existsSync(dir)) return;
    this.readFolder("");

    const lineage = path.join(dir, LINEAGE);
    const lines = isFile(lineage) ? fs.readFileSync(lineage, "utf8").split(/\s+/) : [];
    for (const line of lines) if (DIGEST.test(line)) this.lineage.add(line);
  }

  write(key: string, text: string): void {
    const { file = `${key}.md`, format = DEFAULT_FORMAT, digest } = this.notes.get(key) ?? {};
    this.writeFile(file, encodeText(text, format));
    if (digest) this.lineage.add(digest);
    this.notes.set(key, { key, file, text, format, digest: digestOf(key, text) });
  }

  remove(key: string): void {
    const note = this.notes.get(key);
    if (note) fs.rmSync(path.join(this.dir, note.file));
    this.notes.delete(key);
    this.lineage.add(digestOfRemoval(key));
  }

  /** Git keeps both sides' lines when it merges the lineage, so that file never conflicts. */
  recordLineage(keys: readonly string[]): void {
    for (const note of keys.flatMap((key) => this.notes.get(key) ?? []))
      this.lineage.add(note.digest);
    this.writeFile(LINEAGE, `${LINEAGE_HEADING}${[...this.lineage].sort().join("\n")}\n`);
    if (!fs.existsSync(path.join(this.dir, ".gitattributes"))) {
      this.writeFile(".gitattributes", `${LINEAGE} merge=union linguist-generated\n`);
    }
  }

  private writeFile(file: string, content: string | Buffer): void {
    let target = this.dir;
    for (const name of file.split("/")) {
      fs.mkdirSync(target, { recursive: true });
      target = path.join(target, name);
      if (fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) {
        throw new CliError(`${target} is a symbolic link, and links are not followed. Remove it.`);
      }
    }
    fs.writeFileSync(target, content);
  }

  private readFolder(folder: string): void {
    for (const entry of fs.readdirSync(path.join(this.dir, folder), { withFileTypes: true })) {
      const file = folder + entry.name;
      const key = keyOfFile(file);
      if (entry.name.startsWith(".") || entry.name === "node_modules" || !isShared(file)) continue;

      if (entry.isDirectory()) this.readFolder(`${file}/`);
      else if (key !== undefined) this.readNote(key, file);
    }
  }

  private readNote(key: string, file: string): void {
    const target = path.join(this.dir, file);
    const refuse = (reason: string): void => void this.unreadable.set(key, `${file} ${reason}.`);
    const fault = findKeyFault(key);
    if (fault) return refuse(`needs another name: a key ${fault}`);
    if (!isFile(target)) return refuse("is a symbolic link, and links are not followed");
    if (fs.statSync(target).size > MAX_FILE_BYTES) {
      return refuse(`is larger than the limit of ${formatBytes(LIMITS.memoryBytes)}`);
    }

    const decoded = decodeText(fs.readFileSync(target));
    if (!decoded) return refuse("is not text");
    this.notes.set(key, { key, file, ...decoded, digest: digestOf(key, decoded.text) });
  }
}

function isFile(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
}
