import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { withProjectId } from "@/lib/agent-clients/state/project-id";
import {
  describeConflict,
  describePlace,
  describeSignal,
  explainCollision,
  listPresences,
  placeName,
  type Presence,
} from "@/lib/modules/presence/contract";
import { describeIdle, listIdleAgents } from "@/lib/modules/waking/contract";
import { columns, duration, excerpt } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";

export function addTo(program: Command): void {
  program
    .command("who")
    .description("the agents that have called lately, and who may be colliding")
    .option("--here", "only those in this git project")
    .action(action(who));
}

async function who(cli: Cli, { here }: { here?: boolean }): Promise<void> {
  const brain = here ? cli.workplace?.root : undefined;
  if (here && !brain) throw new UsageError("--here needs a git project. Run it inside one.");

  const project_id =
    here && cli.workplace ? withProjectId(cli.env, cli.workplace).projectId : undefined;
  const roster = await cli.client.call(listPresences, { brain, project_id });
  const { presences, collisions = [], conflicts = [], now_ms: now = Date.now() } = roster;
  const { idle: everyIdle } = await cli.unnamedClient.call(listIdleAgents, {});
  const idle = everyIdle.filter(({ room }) => !here || room === cli.roomIfAny);
  cli.show({ ...roster, idle, you: cli.handle }, [
    ...columns(presences.map((presence) => toRow(presence, now))),
    presences.length === 0 && "No agents visible right now.",
    ...idle.map(
      (one) =>
        `Idle for ${duration(now - Date.parse(one.idle_since))}: ${one.agent_id}; ${describeIdle(one)}.`,
    ),
    ...collisions.map((collision) => `Collision: ${explainCollision(collision, presences)}`),
    ...conflicts.map(
      (one) => `Conflict, for ${duration(now - one.since_ms)}: ${describeConflict(one)}`,
    ),
    `You are ${cli.handle}. Only agents that have called the Hall lately appear here.`,
  ]);
}

function toRow(presence: Presence, now: number): string[] {
  const { root, caller_root: worktree, task_ref: task } = presence;
  return [
    presence.agent_id,
    worktree ? `${placeName(root)} (worktree ${placeName(worktree)})` : describePlace(presence),
    presence.checkout?.branch ? `on ${presence.checkout.branch}` : "",
    `${duration(now - presence.last_seen_ms)} ago`,
    describeSignal(presence) + (task ? `; on: ${excerpt(task)}` : ""),
  ];
}
