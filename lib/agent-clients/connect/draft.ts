import fs from "node:fs";
import path from "node:path";
import { diffArrays } from "diff";
import type { Environment } from "@/lib/platform/config/paths";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { writeAtomic } from "@/lib/platform/files/write-atomic";
import { decodeText, DEFAULT_FORMAT, encodeText } from "@/lib/platform/text/encoding";
import type { TextFormat } from "@/lib/platform/text/encoding";
import { CliError } from "../errors";
import { StateFile } from "../state/state-file";

type Edit = (text: string) => string;

export interface FileChange {
  readonly worktree: string;
  readonly file: string;
  /** Undefined for a file that does not exist. */
  readonly before?: string;
  readonly after?: string;
}

interface OpenFile extends FileChange {
  readonly bytes: Buffer;
  readonly format: TextFormat;
  /** A link is written through and never deleted: CLAUDE.md is often one to AGENTS.md. */
  readonly isLink: boolean;
  after?: string;
  /** They take out what has been added. */
  readonly undos: Edit[];
}

/** Kept for the few files, such as `{}` or an empty one, that taking ours out would not restore. */
interface Receipt {
  readonly withoutOurs: string;
  readonly original: string;
  /** In base64, since the text does not show mixed line ends. */
  readonly bytes: string;
}

const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;

/** Edits to a project's files, held back so that one that cannot be made stops them all. */
export class Draft {
  private readonly files = new Map<string, OpenFile>();

  constructor(private readonly env: Environment) {}

  get changes(): FileChange[] {
    return [...this.files.values()].filter(({ before, after }) => before !== after);
  }

  exists(worktree: string, name: string): boolean {
    return this.open(worktree, name).after !== undefined;
  }

  /** The same for two names of one file. */
  realFile(worktree: string, name: string): string {
    return this.open(worktree, name).file;
  }

  /** A missing file is the empty text. */
  read<Result>(worktree: string, name: string, look: (text: string) => Result): Result {
    const { file, after = "" } = this.open(worktree, name);
    return naming(file, () => look(after));
  }

  add(worktree: string, name: string, edit: Edit, undo: Edit): void {
    const open = this.open(worktree, name);
    open.after = this.read(worktree, name, edit);
    open.undos.unshift(undo);
  }

  remove(worktree: string, name: string, undo: Edit): void {
    this.open(worktree, name).after = this.without(worktree, name, undo);
  }

  /** What `remove` would leave; undefined if that is no file. */
  without(worktree: string, name: string, undo: Edit): string | undefined {
    const { file, before, after, isLink } = this.open(worktree, name);
    const rest = this.read(worktree, name, undo);
    if (rest === (after ?? "")) return after;
    if (rest === before) return before;
    const { withoutOurs, original } = this.receipt(file).read();
    if (rest === withoutOurs) return original;
    return rest === "" && !isLink ? undefined : rest;
  }

  async save(): Promise<void> {
    const changed = [...this.files.values()].filter(({ before, after }) => before !== after);
    for (const { file } of changed) naming(file, () => requireWritable(file));

    for (const open of changed) {
      if (open.after === undefined) {
        fs.rmSync(open.file);
        removeEmptyFolders(path.dirname(open.file), open.worktree);
        continue;
      }
      const { original, bytes } = this.receipt(open.file).read();
      const restored = open.after === original && bytes && Buffer.from(bytes, "base64");
      await this.keepReceipt(open);
      fs.mkdirSync(path.dirname(open.file), { recursive: true });
      await writeAtomic(open.file, restored || toBytes(open));
    }
  }

  private async keepReceipt(open: OpenFile): Promise<void> {
    const { file, bytes, format, before, after = "", undos } = open;
    const undo: Edit = (text) => undos.reduce((rest, one) => one(rest), text);
    const receipt = this.receipt(file);
    if (undos.length === 0) return after === receipt.read().original ? receipt.remove() : undefined;
    if (before === undefined) return receipt.remove();
    if (undo(before) !== before) return;

    const withoutOurs = undo(after);
    const isExact = withoutOurs === before && encodeText(before, format).equals(bytes);
    if (isExact && before !== "") receipt.remove();
    else await receipt.write({ withoutOurs, original: before, bytes: bytes.toString("base64") });
  }

  private receipt(file: string): StateFile<Receipt> {
    return new StateFile(this.env, "receipts", [file]);
  }

  private open(worktree: string, name: string): OpenFile {
    const named = path.join(worktree, name);
    const isLink = naming(named, () => fs.lstatSync(named, NO_THROW)?.isSymbolicLink() === true);
    const file = isLink ? followLink(named) : named;
    const known = this.files.get(file);
    if (known) return known;

    const { text, ...saved } = naming(file, () => readFile(file));
    const open = { worktree, file, isLink, before: text, after: text, undos: [], ...saved };
    this.files.set(file, open);
    return open;
  }
}

const NO_THROW = { throwIfNoEntry: false };

function naming<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new CliError(
      `${file} cannot be merged with: ${errorMessage(error)}\nMend it and run this again. No file was changed.`,
    );
  }
}

function followLink(link: string): string {
  if (fs.existsSync(link)) return fs.realpathSync.native(link);
  return path.resolve(path.dirname(link), fs.readlinkSync(link));
}

function readFile(file: string): { text?: string; bytes: Buffer; format: TextFormat } {
  try {
    const bytes = fs.readFileSync(file);
    const decoded = decodeText(bytes);
    if (decoded) return { ...decoded, bytes };
  } catch (error) {
    if (errorCode(error) === "ENOENT") return { bytes: Buffer.alloc(0), format: DEFAULT_FORMAT };
    throw error;
  }
  throw new CliError("it is not text.");
}

function requireWritable(file: string): void {
  const folder = path.dirname(file);
  if (fs.existsSync(folder)) fs.accessSync(folder, fs.constants.W_OK);
  else requireWritable(folder);
}

/** A line that stays keeps its bytes, even in a file that mixes line ends or encodings. */
function toBytes({ bytes, format, before = "", after = "" }: OpenFile): Buffer {
  const encoded = encodeText(after, format);
  if (/16|32/.test(format.encoding) || encodeText(before, format).equals(bytes)) return encoded;

  const [old = [], fresh = []] = [bytes, encoded].map((one) =>
    one.toString("latin1").split(AFTER_LINE_END),
  );
  const runs = diffArrays(before.split(AFTER_LINE_END), after.split(AFTER_LINE_END));
  const lines = runs.flatMap(({ added, removed, count }) => {
    const [was, now] = [old.splice(0, added ? 0 : count), fresh.splice(0, removed ? 0 : count)];
    return added || removed ? now : was;
  });
  return Buffer.from(lines.join(""), "latin1");
}

function removeEmptyFolders(from: string, upTo: string): void {
  try {
    for (let folder = from; folder !== upTo; folder = path.dirname(folder)) fs.rmdirSync(folder);
  } catch {
    // The first folder that holds anything else ends the climb.
  }
}
