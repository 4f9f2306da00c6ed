import { createHash } from "node:crypto";
import type { NewTask } from "../format/write-tasks";

export interface SourceFile {
  /** Relative to what the caller named, with `/` between folders. */
  readonly path: string;
  readonly text: string;
}

export interface ImportedTask extends NewTask {
  /** Made from what the source calls it, so that a second import knows it. */
  readonly uid: string;
  /** What the source calls it. */
  readonly name: string;
  readonly steps?: readonly ImportedTask[];
  readonly blockedReason?: string;
}

/** Another tool's tasks, in their order. */
export interface Source {
  readonly format: "checklist" | "backlog" | "beads";
  readonly tasks: readonly ImportedTask[];
  /** The whole of a checklist with uids written in, which keeps its prose. */
  readonly document?: string;
}

const UID_LENGTH = 9;

/** Longer than a random uid, since one that is taken cannot be drawn again. */
export function uidFor(...identity: readonly (string | number)[]): string {
  const hash = createHash("sha256").update(identity.join("\n")).digest();
  return `t-${hash.readBigUInt64BE().toString(36).slice(-UID_LENGTH)}`;
}

const MOST_EXAMPLES = 3;

/** What an import could not carry, counted by kind. */
export class Losses {
  private readonly names = new Map<string, string[]>();

  add(what: string, name: string): void {
    if (!this.names.get(what)?.push(name)) this.names.set(what, [name]);
  }

  list(): { what: string; count: number; examples: string[] }[] {
    return [...this.names].map(([what, names]) => ({
      what,
      count: names.length,
      examples: [...new Set(names)].slice(0, MOST_EXAMPLES),
    }));
  }
}
