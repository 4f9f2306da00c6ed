import os from "node:os";
import path from "node:path";
import { ADAPTERS } from "@/lib/agent-clients/adapters";
import { type Adapter, CHOICES } from "@/lib/agent-clients/adapters/adapter";
import { listCodexHooks } from "@/lib/agent-clients/connect/ask-codex";
import { findOnPath } from "@/lib/agent-clients/connect/launcher";
import { connectionOf, findProject, Plan } from "@/lib/agent-clients/connect/plan-changes";
import type { Project } from "@/lib/agent-clients/connect/plan-changes";
import { readJsonFile } from "@/lib/agent-clients/state/state-file";
import type { Cli } from "../cli";
import { type Finding, ok, warn } from "./finding";

export async function checkProject({ env, identity, workplace }: Cli): Promise<Finding[]> {
  const kind = identity.isPerson ? "a person at a terminal" : "an agent";
  const you = ok("you", `${identity.handle}, ${kind}.`);
  if (!workplace) return [you, ok("project", "This folder is not in a git project.")];

  const { root, callerRoot } = workplace;
  const place = ok("project", callerRoot ? `${root}, in the worktree ${callerRoot}` : root);
  const project = findProject(env);
  const clients = await Promise.all(ADAPTERS.map((client) => checkClient(project, client)));
  const none = warn("clients", "None is connected.", "mycelium connect");
  return [you, place, ...(clients.flat().length > 0 ? clients.flat() : [none])];
}

async function checkClient(project: Project, client: Adapter): Promise<Finding[]> {
  const { worktrees, here } = project;
  const { name, offers } = client;
  const states = worktrees.map((worktree) => connectionOf(project, worktree, client));
  if (states.every((state) => state === "absent")) return [];

  const faults = worktrees.flatMap((worktree, index) =>
    states[index] === "connected" ? [] : [`${states[index]} in ${worktree}`],
  );
  const connect = `mycelium connect ${name}${worktrees.length > 1 ? " --worktrees" : ""}`;
  const fault = warn(name, `Its settings are ${faults.join(", ")}.`, connect);
  if (states[0] !== "connected") return [fault];

  const choices = new Plan(project).choicesOf(here, client);
  const made = CHOICES.filter((choice) => choices[choice]).map((choice) => ` --${choice}`);
  const connected = `Connected in every worktree${made.length > 0 ? `, with${made.join("")}` : ""}.`;
  const refused = `It may ask before each of the Hall's tools and commands, and a headless run then refuses them.`;
  return [
    faults.length > 0 ? fault : ok(name, connected),
    ...(offers.includes("allow") && !choices.allow
      ? [warn(name, refused, `${connect} --allow`)]
      : []),
    ...(name === "codex" ? await checkCodexTrust(project) : []),
    ...(name === "claude-code" && choices.allow ? checkClaudeTrust(project) : []),
  ];
}

/** Trust in a folder covers those in it, and trust in the main checkout its worktrees. */
function checkClaudeTrust({ env, here, mainCheckout }: Project): Finding[] {
  const file = path.join(env.CLAUDE_CONFIG_DIR || os.homedir(), ".claude.json");
  const { projects } = readJsonFile<ClaudeState>(file);
  const isTrusted = Object.entries(projects ?? {}).some(
    ([folder, project]) =>
      project?.hasTrustDialogAccepted &&
      (folder === mainCheckout ||
        path.join(here, path.sep).startsWith(path.join(folder, path.sep))),
  );
  const detail = "Claude Code does not trust this folder, so it ignores what --allow granted.";
  return isTrusted ? [] : [warn("claude-code", detail, "Start claude here once, and accept.")];
}

interface ClaudeState {
  readonly projects: Record<string, { readonly hasTrustDialogAccepted?: boolean } | null>;
}

/** Codex skips what it does not trust without a word, and only its user may give that trust. */
async function checkCodexTrust({ env, here }: Project): Promise<Finding[]> {
  const program = findOnPath(env, "codex");
  const hooks = program && (await listCodexHooks(program, here).catch(() => undefined));
  const fix = "Start codex here, and trust the project and its hooks (/hooks).";
  if (!hooks) return [warn("codex", "Codex could not be asked whether it trusts the hooks.", fix)];

  const ours = hooks.filter(({ command }) => command?.includes(" hook --client codex"));
  if (ours.length === 0) {
    return [
      warn("codex", "Codex does not trust this project, so it loads none of its settings.", fix),
    ];
  }
  const skipped = ours.filter((hook) => !hook.enabled || hook.trustStatus !== "trusted");
  if (skipped.length === 0) return [ok("codex", "Codex trusts the hooks.")];
  const detail = `Codex skips ${skipped.length} of ${ours.length} hooks, which are not trusted: edits go unreported.`;
  return [warn("codex", detail, fix)];
}
