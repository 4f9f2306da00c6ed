import type { Adapter, ClientName } from "./adapter";
import { agentsMd } from "./agents-md";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import { opencode } from "./opencode";

/** Codex comes first: where several have marked a shell and a sandbox hides them all, it is Codex's. */
export const ADAPTERS: readonly Adapter[] = [codex, claudeCode, cursor, gemini, opencode, agentsMd];

export const CLIENT_NAMES: readonly ClientName[] = ADAPTERS.map(({ name }) => name).sort();

export function adapterNamed(name: string | undefined): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.name === name);
}
