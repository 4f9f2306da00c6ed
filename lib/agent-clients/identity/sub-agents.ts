import path from "node:path";
import type { Environment } from "@/lib/platform/config/paths";
import { digest, stateDirOf } from "../state/state-file";

const fs = process.getBuiltinModule("node:fs");

/** A sub-agent that is interrupted never says that it has ended. */
const FORGET_AFTER_MS = 10 * 60_000;

export function noteSubAgent(env: Environment, parent: string, id: string): void {
  fs.mkdirSync(folderOf(env, parent), { recursive: true });
  fs.writeFileSync(path.join(folderOf(env, parent), digest([id])), id);
}

/** Without an id, all of them. */
export function forgetSubAgent(env: Environment, parent: string, id?: string): void {
  const target = path.join(folderOf(env, parent), id ? digest([id]) : "");
  fs.rmSync(target, { recursive: true, force: true });
}

/** Whether a call in this agent's name may be a sub-agent's. */
export function hasSubAgents(env: Environment, parent: string): boolean {
  const folder = folderOf(env, parent);
  if (!fs.existsSync(folder)) return false;
  return fs.readdirSync(folder).some((name) => {
    const notedAt = fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - notedAt < FORGET_AFTER_MS;
  });
}

function folderOf(env: Environment, parent: string): string {
  return path.join(stateDirOf(env, "sub-agents"), digest([parent]));
}
