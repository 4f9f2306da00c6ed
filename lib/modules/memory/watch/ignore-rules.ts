import fs from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { LRUCache } from "lru-cache";
import { formatBytes } from "@/lib/platform/config/limits";
import { stampOf } from "@/lib/platform/files/file-identity";
import { decodeText } from "@/lib/platform/text/encoding";
import { type NoteFile, type Problem, unreadable } from "../format/note-file";
import { readHeader } from "../format/frontmatter";
import { keyOfFile } from "../key";

export const IGNORE_FILE = ".myceliumignore";

/** It comes first, so that a room's own file can take it back with `!node_modules/`. */
const ALWAYS = "node_modules/";
const MAX_BYTES = 64 * 1024;
const MAX_NAMED = 5;

const rulesByRoom = new LRUCache<string, { stamp: string; rules: IgnoreRules }>({ max: 100 });

/** What a room leaves out of its index, in the syntax of `.gitignore`. */
export class IgnoreRules {
  private readonly patterns: Ignore;

  constructor(
    text = "",
    /** Why the room's own file is not in force. */
    readonly problem?: Problem,
  ) {
    this.patterns = ignore({ allowRelativePaths: true }).add(ALWAYS).add(text.normalize());
  }

  /** As the room's file is now. */
  static of(roomDir: string): IgnoreRules {
    const file = path.join(roomDir, IGNORE_FILE);
    try {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      const stamp = stats ? stampOf(stats) : "";
      const known = rulesByRoom.get(roomDir);
      if (known?.stamp === stamp) return known.rules;

      const rules = stats?.isFile() ? readRules(file, stats.size) : new IgnoreRules();
      rulesByRoom.set(roomDir, { stamp, rules });
      return rules;
    } catch (error) {
      return new IgnoreRules("", unreadable(IGNORE_FILE, error));
    }
  }

  namesFile(file: string): boolean {
    return this.patterns.ignores(file.normalize());
  }

  namesFolder(folder: string): boolean {
    return folder !== "" && this.namesFile(`${folder}/`);
  }

  /** Whoever wrote a note through the Hall was told that it is kept, so no rule skips it. */
  skips(source: NoteFile): boolean {
    return this.namesFile(source.file) && !isWrittenByHall(source);
  }
}

function readRules(file: string, size: number): IgnoreRules {
  const refuse = (message: string): IgnoreRules =>
    new IgnoreRules("", { file: IGNORE_FILE, message });
  if (size > MAX_BYTES) return refuse(`is larger than the limit of ${formatBytes(MAX_BYTES)}`);

  const decoded = decodeText(fs.readFileSync(file));
  return decoded ? new IgnoreRules(decoded.text) : refuse("is not text; save it as UTF-8");
}

/** The Hall puts a note's key in its frontmatter. A note that was moved or copied has another's. */
export function isWrittenByHall({ file, note }: NoteFile): boolean {
  const key = note.version === undefined ? undefined : readHeader(note.header).fields.get("key");
  return typeof key === "string" && key.normalize() === keyOfFile(file)?.normalize();
}

/** For whoever asks for the file by its key. */
export function skippedProblem(file: string): Problem {
  return { file, message: `is skipped, as ${causeOf(file)}`, isSkipped: true };
}

/** One sentence for each cause, however many paths it has. */
export function describeSkipped(paths: readonly string[]): { file: string; message: string }[] {
  return [...new Set(paths.map(causeOf))].map((cause) => {
    const own = paths.filter((each) => causeOf(each) === cause);
    const rest = own.length > MAX_NAMED ? ` and ${own.length - MAX_NAMED} more` : "";
    const message = `Skipped ${own.slice(0, MAX_NAMED).join(", ")}${rest}, as ${cause}.`;
    return { file: own[0] ?? "", message };
  });
}

function causeOf(entry: string): string {
  return /(^|\/)node_modules\//i.test(entry)
    ? "node_modules is not indexed"
    : `${IGNORE_FILE} says`;
}
