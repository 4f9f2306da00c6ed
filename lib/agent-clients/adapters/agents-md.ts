import path from "node:path";
import type { Workplace } from "@/lib/platform/operations/caller";
import { SHELL_ONLY_LINE } from "../connect/instructions";
import type { Adapter } from "./adapter";

const FILE = "AGENTS.md";

/** Any other client that has a shell and reads AGENTS.md, such as OpenClaw. */
export const agentsMd: Adapter = {
  name: "agents-md",
  prefix: "agent",
  signs: { commands: ["openclaw"], paths: [] },

  isKnownByWorktree: true,
  markers: ["OPENCLAW_SHELL"],

  settings: () => [{ kind: "instructions", files: [FILE], usual: FILE, isShellOnly: true }],
  offers: [],
  lastStep:
    "start each agent in a linked worktree of its own, or with its own name in MYCELIUM_AGENT_HANDLE",
};

/**
 * Most such clients leave no mark. A person's command has a terminal, so one without, in a linked
 * worktree of a project that was connected for them, is taken for that worktree's agent's.
 */
export function isUnmarkedAgent(workplace: Workplace | undefined): boolean {
  if (!workplace?.callerRoot) return false;
  const { isatty } = process.getBuiltinModule("node:tty");
  if ([0, 1, 2].some((stream) => isatty(stream))) return false;

  const { readFileSync, statSync } = process.getBuiltinModule("node:fs");
  const file = path.join(workplace.callerRoot, FILE);
  const isFile = statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && readFileSync(file, "utf8").includes(SHELL_ONLY_LINE);
}
