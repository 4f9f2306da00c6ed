import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { findWorkplace, worktreeOf } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import { ADAPTERS } from "../adapters";
import type { Adapter, Choices, InstructionsPart, Part } from "../adapters/adapter";
import { Draft } from "./draft";
import { findLauncher } from "./find-launcher";
import { json } from "./formats/json";
import { toml } from "./formats/toml";
import { instructions, SHELL_ONLY_LINE } from "./instructions";
import { type Launcher, shellCommand } from "./launcher";
import { hasHooks, withHooks, withoutHooks } from "./parts/hook-entries";
import { readBlock, withBlock, withoutBlock } from "./parts/instructions-block";
import { hasServer, withoutServer, withServer } from "./parts/server-entry";
import { hasValues, withoutValues, withValues } from "./parts/shared-values";

export interface Project {
  readonly env: Environment;
  readonly launcher: Launcher;
  /** The worktree that the command runs in, or outside git the current folder. */
  readonly here: string;
  /** Every checkout that is still on disk, `here` first. */
  readonly worktrees: readonly string[];
  readonly mainCheckout?: string;
}

/** `outdated` is connected, but not as `connect` would do it now. */
export type Connection = "connected" | "outdated" | "absent" | "unreadable";

const NO_CHOICES: Choices = { allow: false, wake: false, work: false, guard: false };

export function findProject(env: Environment): Project {
  const workplace = findWorkplace(".");
  const here = workplace ? worktreeOf(workplace) : realpathSync(".");
  const worktrees = [...new Set([here, ...listWorktrees(here)])];
  const mainCheckout = worktrees.find((worktree) => worktree === workplace?.root);
  return { env, launcher: findLauncher(env), here, worktrees, mainCheckout };
}

/** What connecting or disconnecting clients would change. Nothing is written before `draft.save`. */
export class Plan {
  readonly draft: Draft;

  constructor(private readonly project: Project) {
    this.draft = new Draft(project.env);
  }

  /** A choice that is not given stays as it was. */
  connect(worktree: string, client: Adapter, given: Partial<Choices> = {}): Choices {
    const asked = { ...this.choicesOf(worktree, client), ...given };
    const wake = given.wake ?? (asked.wake || asked.work);
    const wanted = { ...asked, wake, work: wake && asked.work };
    const choices = { ...NO_CHOICES };
    for (const choice of client.offers) choices[choice] = wanted[choice];

    for (const part of client.settings(this.project.launcher, choices)) {
      if (part.kind === "instructions") this.settleInstructions(worktree, client, part, true);
      else this.settle(worktree, part, !part.choice || choices[part.choice]);
    }
    return choices;
  }

  disconnect(worktree: string, client: Adapter): void {
    for (const part of this.partsOf(client)) {
      if (part.kind === "instructions") this.settleInstructions(worktree, client, part, false);
      else this.settle(worktree, part, false, () => this.isConnectedAnywhere(client));
    }
  }

  isConnected(worktree: string, client: Adapter): boolean {
    const [first] = this.partsOf(client);
    return first !== undefined && this.has(worktree, first);
  }

  /** A file that cannot be read connects nothing, and is no reason to stop work on another. */
  isConnectedAnywhere(client: Adapter, worktrees = this.project.worktrees): boolean {
    return worktrees.some((worktree) => {
      try {
        return this.isConnected(worktree, client);
      } catch {
        return false;
      }
    });
  }

  /** The files themselves are the only record of what was chosen. */
  choicesOf(worktree: string, client: Adapter): Choices {
    const parts = this.partsOf(client);
    const commands = parts
      .filter(({ kind }) => kind === "hooks" || kind === "file")
      .map((part) =>
        this.draft.read(this.homeOf(worktree, part), this.fileOf(worktree, part), String),
      )
      .flatMap(
        (text) => text.match(/--client[", ]+[\w-]+(?:[", ]+--(?:guard|wake|work)\b)+/g) ?? [],
      )
      .join(" ");
    const allowing = parts.find(({ choice }) => choice === "allow");
    return {
      allow: allowing !== undefined && this.has(worktree, allowing),
      wake: commands.includes("--wake"),
      work: commands.includes("--work"),
      guard: commands.includes("--guard"),
    };
  }

  private settle(worktree: string, part: Part, isWanted: boolean, isShared = () => false): void {
    const { add, remove } = editsOf(part);
    const [name, home] = [this.fileOf(worktree, part), this.homeOf(worktree, part)];
    const isCommon = part.kind === "hooks" && part.isInMainCheckout;
    for (const place of new Set([home, worktree])) {
      // A worktree's own copy is kept current, since it is merged into the main checkout one day.
      if (isWanted && (place === home || this.has(place, part))) {
        this.draft.add(place, name, add, remove);
      } else if (!(isCommon && place === this.project.mainCheckout && isShared())) {
        this.draft.remove(place, name, remove);
      }
    }
  }

  /** Clients may share one file, by its name or through a link, and it stays while one needs it. */
  private settleInstructions(
    worktree: string,
    client: Adapter,
    part: InstructionsPart,
    isWanted: boolean,
  ): void {
    const others = ADAPTERS.filter(
      (other) => other !== client && this.isConnectedAnywhere(other, [worktree]),
    );
    const needed = [...others, ...(isWanted ? [client] : [])]
      .flatMap((one) => this.partsOf(one))
      .filter((one) => one.kind === "instructions");
    const realFile = (name: string): string => this.draft.realFile(worktree, name);

    const target = this.fileOf(worktree, part);
    for (const name of part.files.slice(0, part.files.indexOf(target) + 1)) {
      const readers = needed.filter(
        (one) => realFile(this.fileOf(worktree, one)) === realFile(name),
      );
      const isShellOnly = readers.some((one) => one.isShellOnly);
      const body = instructions(shellCommand(this.project.launcher), { isShellOnly });
      if (readers.length === 0) this.draft.remove(worktree, name, withoutBlock);
      else this.draft.add(worktree, name, (text) => withBlock(text, body), withoutBlock);
    }
  }

  private has(worktree: string, part: Part): boolean {
    return this.draft.read(worktree, this.fileOf(worktree, part), editsOf(part).has);
  }

  private fileOf(worktree: string, part: Part): string {
    if (part.kind !== "instructions") {
      return part.files.find((name) => this.draft.exists(worktree, name)) ?? part.files[0] ?? "";
    }
    const usersText = (name: string): string | undefined =>
      this.draft.without(worktree, name, withoutBlock);
    const [read = part.usual, ...hidden] = part.files.filter(
      (name) => usersText(name) !== undefined,
    );
    // A file that imports another would give the model our text twice, if both had it.
    const imports = usersText(read)?.match(/(?<=^@)\S+/gm) ?? [];
    const imported = imports.map((name) => path.posix.join(path.posix.dirname(read), name));
    return hidden.find((name) => imported.includes(name)) ?? read;
  }

  private homeOf(worktree: string, part: Part): string {
    const isCommon = part.kind === "hooks" && part.isInMainCheckout;
    return (isCommon && this.project.mainCheckout) || worktree;
  }

  private partsOf(client: Adapter): Part[] {
    return client.settings(this.project.launcher, NO_CHOICES);
  }
}

export function connectionOf(project: Project, worktree: string, client: Adapter): Connection {
  try {
    const plan = new Plan(project);
    if (!plan.isConnected(worktree, client)) return "absent";
    plan.connect(worktree, client);
    return plan.draft.changes.length === 0 ? "connected" : "outdated";
  } catch {
    return "unreadable";
  }
}

interface Edits {
  readonly has: (text: string) => boolean;
  readonly add: (text: string) => string;
  readonly remove: (text: string) => string;
}

function editsOf(part: Part): Edits {
  const format = part.files[0]?.endsWith(".toml") ? toml : json;
  switch (part.kind) {
    case "server":
      return {
        has: (text) => hasServer(format, text, part),
        add: (text) => withServer(format, text, part),
        remove: (text) => withoutServer(format, text, part),
      };
    case "values":
      return {
        has: (text) => hasValues(format, text, part),
        add: (text) => withValues(format, text, part),
        remove: (text) => withoutValues(format, text, part),
      };
    case "hooks":
      return {
        has: hasHooks,
        add: (text) => withHooks(text, part),
        remove: (text) => withoutHooks(text, part),
      };
    case "file":
      return { has: (text) => text !== "", add: () => part.text, remove: () => "" };
    case "instructions":
      return {
        has: (text) => readBlock(text)?.includes(SHELL_ONLY_LINE) === true,
        add: (text) => text,
        remove: withoutBlock,
      };
  }
}

function listWorktrees(folder: string): string[] {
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
