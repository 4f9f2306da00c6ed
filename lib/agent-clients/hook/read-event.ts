import type { Environment } from "@/lib/platform/config/paths";
import { adapterNamed } from "../adapters";
import type { Adapter, Conversation, HookFormat, Moment } from "../adapters/adapter";
import { claudeCode } from "../adapters/claude-code";
import { codex } from "../adapters/codex";
import { COMMON_FORMAT } from "../adapters/common-hooks";
import { cursor } from "../adapters/cursor";
import { gemini } from "../adapters/gemini";
import { findClient } from "../identity/find-client";
import { SYSTEM } from "../identity/processes";

/** What the hook needs from any client's account of an event. */
export interface HookEvent {
  readonly client: Adapter;
  readonly format: HookFormat;
  /** As the client spells it. */
  readonly name: string;
  readonly moment?: Moment;
  readonly conversation?: Conversation;
  readonly subAgentId?: string;
  readonly folder: string;
  /** Why a conversation starts or ends, such as `resume` or `clear`. */
  readonly cause?: string;
  readonly prompt?: string;
  /** The files being changed, absolute or from `folder`. */
  readonly files: readonly string[];
  /** The line that a shell was given. */
  readonly command?: string;
}

/** A hook may be set on every tool, and those that only read name a file too. */
const EDITING_TOOL = /edit|write|patch|replace|delete/i;

const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function readEvent(json: string, env: Environment, clientName?: string): HookEvent {
  const input: unknown = JSON.parse(json.trim());
  const name = textAt(input, "hook_event_name") ?? "PreToolUse";
  const client = clientOf(input, name, env, clientName);
  const format = client.hooks?.moments[name] ? client.hooks : COMMON_FORMAT;
  const id = textAt(input, "conversation_id") ?? textAt(input, "session_id");
  const tool = textAt(input, "tool_name");
  const moment = Object.hasOwn(format.moments, name) ? format.moments[name] : undefined;

  const isDelegating = tool !== undefined && tool === format.delegatingTool;
  const subAgentId = isDelegating ? tool : textAt(input, "agent_id");
  const delegation = moment === "before-tool" ? "sub-agent-start" : "sub-agent-end";
  const isSubAgent = format.delegatingTool ? undefined : subAgentId !== undefined;
  const isEdit = tool === undefined || EDITING_TOOL.test(tool);
  // Gemini CLI runs the same hook after a tool that has failed.
  const hasFailed = valueAt(input, "tool_response", "error") !== undefined;
  return {
    client,
    format,
    name,
    moment: isDelegating ? delegation : moment,
    conversation: id ? { id, isSubAgent } : undefined,
    subAgentId,
    folder: textAt(input, "cwd") ?? textAt(input, "workspace_roots", "0") ?? process.cwd(),
    cause: textAt(input, "source") ?? textAt(input, "reason"),
    prompt: textAt(input, "prompt"),
    files: isEdit && !hasFailed ? filesOf(input) : [],
    command: isEdit ? undefined : textAt(input, "tool_input", "command"),
  };
}

/** Cursor also runs the hooks written for Claude Code, and the first release's named no client. */
function clientOf(input: unknown, event: string, env: Environment, named?: string): Adapter {
  if (/^[a-z]/.test(event)) return cursor;
  const given = adapterNamed(named);
  if (given) return given;
  if (textAt(input, "turn_id") || textAt(input, "tool_name") === "apply_patch") return codex;
  if (!Object.hasOwn(COMMON_FORMAT.moments, event)) return gemini;
  return findClient(env, SYSTEM) ?? claudeCode;
}

function filesOf(input: unknown): string[] {
  const inInput = (...fields: string[]): string | undefined =>
    fields.map((field) => textAt(input, "tool_input", field)).find(Boolean);
  const file =
    inInput("file_path", "filePath", "notebook_path", "path") ?? textAt(input, "file_path");
  if (file) return [file];
  const patch = inInput("command", "patchText") ?? "";
  return [...patch.matchAll(PATCH_HEADER)].map(([, name = ""]) => name.trim());
}

function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((outer, key) => (outer as Record<string, unknown>)?.[key], value);
}

function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === "string" && found !== "" ? found : undefined;
}
