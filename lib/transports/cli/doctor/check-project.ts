import { CLIENT_NAMES, type ClientName } from "@/lib/agent-clients/connect/connectors";
import { findLauncher, type Launcher } from "@/lib/agent-clients/connect/launcher";
import { connectionOf, listWorktrees } from "@/lib/agent-clients/connect/plan-changes";
import { worktreeOf } from "@/lib/git/find-workplace";
import type { Cli } from "../cli";
import { type Finding, ok, warn } from "./finding";

export function checkProject({ env, identity, workplace }: Cli): Finding[] {
  const kind = identity.isPerson ? "a person at a terminal" : "an agent";
  const you = ok("you", `${identity.handle}, ${kind}.`);
  if (!workplace) return [you, ok("project", "This folder is not in a git project.")];

  const { root, callerRoot } = workplace;
  const project = ok("project", callerRoot ? `${root}, in the worktree ${callerRoot}` : root);
  const worktrees = listWorktrees(worktreeOf(workplace));
  const clients = CLIENT_NAMES.flatMap((name) => checkClient(name, worktrees, findLauncher(env)));
  const none = warn("clients", "None is connected.", `mycelium connect ${CLIENT_NAMES.join("|")}`);
  return [you, project, ...(clients.length > 0 ? clients : [none])];
}

function checkClient(client: ClientName, worktrees: string[], launcher: Launcher): Finding[] {
  const states = worktrees.map((worktree) => connectionOf(worktree, client, launcher));
  if (states.every((state) => state === "absent")) return [];

  const faults = worktrees.flatMap((worktree, index) =>
    states[index] === "connected" ? [] : [`${states[index]} in ${worktree}`],
  );
  if (faults.length === 0) return [ok(client, "Connected in every worktree.")];
  const fix = `mycelium connect ${client}${worktrees.length > 1 ? " --worktrees" : ""}`;
  return [warn(client, `Its settings are ${faults.join(", ")}.`, fix)];
}
