import path from "node:path";
import { findWorkplace, worktreeOf } from "@/lib/git/find-workplace";
import type { Workplace } from "@/lib/platform/operations/caller";

/** What the hook needs from any client's account of an event. */
export interface HookEvent {
  readonly client: "claude" | "codex" | "cursor";
  /** As the client spells it. */
  readonly name: string;
  readonly conversationId?: string;
  readonly folder?: string;
  /** The files being changed, absolute or from `folder`. */
  readonly files: readonly string[];
}

/** A hook may be set on every tool, and those that only read name a file too. */
const EDITING_TOOL = /edit|write|patch|replace|delete/i;
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function readEvent(json: string): HookEvent {
  const input: unknown = JSON.parse(json.trim());
  const name = textAt(input, "hook_event_name") ?? "PreToolUse";
  const tool = textAt(input, "tool_name");
  return {
    client: clientOf(input, name),
    name,
    conversationId: textAt(input, "conversation_id") ?? textAt(input, "session_id"),
    folder: textAt(input, "cwd") ?? textAt(input, "workspace_roots", "0"),
    files: tool === undefined || EDITING_TOOL.test(tool) ? filesOf(input) : [],
  };
}

/** By the input and not by a flag, since Cursor also runs the hooks written for Claude Code. */
function clientOf(input: unknown, eventName: string): HookEvent["client"] {
  if (/^[a-z]/.test(eventName)) return "cursor";
  const isCodex = textAt(input, "turn_id") || textAt(input, "tool_name") === "apply_patch";
  return isCodex ? "codex" : "claude";
}

function filesOf(input: unknown): string[] {
  const file =
    textAt(input, "tool_input", "file_path") ??
    textAt(input, "tool_input", "notebook_path") ??
    textAt(input, "tool_input", "path") ??
    textAt(input, "file_path");
  if (file) return [file];

  const patch = textAt(input, "tool_input", "command") ?? "";
  return [...patch.matchAll(PATCH_HEADER)].map(([, name = ""]) => name.trim());
}

function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = keys.reduce((outer, key) => (outer as Record<string, unknown>)?.[key], value);
  return typeof found === "string" && found !== "" ? found : undefined;
}

const { existsSync, realpathSync, statSync } = process.getBuiltinModule("node:fs");

export interface Edits {
  readonly workplace: Workplace;
  /** From the top of the worktree. */
  readonly paths: string[];
}

/**
 * The place is the file's, since an agent that was started in one worktree may edit in another.
 * Undefined for a scratch file outside any project.
 */
export function locateEdits(folder: string, files: readonly string[]): Edits | undefined {
  const resolved = files.map((file) => resolveLinks(path.resolve(folder, file)));
  const [first] = resolved;
  if (!first) return undefined;

  const workplace = findWorkplace(nearestFolder(first)) ?? { root: resolveLinks(folder) };
  const paths = resolved
    .map((file) => path.relative(worktreeOf(workplace), file))
    .filter((relative) => relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative));
  return paths.length > 0 ? { workplace, paths } : undefined;
}

/** The file, and folders on the way to it, may be about to be made. */
function resolveLinks(file: string): string {
  if (existsSync(file)) return realpathSync.native(file);
  const parent = path.dirname(file);
  return parent === file ? file : path.join(resolveLinks(parent), path.basename(file));
}

function nearestFolder(file: string): string {
  const parent = path.dirname(file);
  const isFolder = existsSync(parent) && statSync(parent).isDirectory();
  return isFolder || parent === file ? parent : nearestFolder(parent);
}
