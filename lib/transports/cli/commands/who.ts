import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import {
  describePlace,
  describeSignal,
  explainCollision,
  listPresences,
  placeName,
  type Presence,
} from "@/lib/modules/presence/contract";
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

  const roster = await cli.client.call(listPresences, { brain });
  const { presences, collisions = [], now_ms: now = Date.now() } = roster;
  cli.show({ ...roster, you: cli.handle }, [
    ...columns(presences.map((presence) => toRow(presence, now))),
    presences.length === 0 && "No agents visible right now.",
    ...collisions.map((collision) => `Collision: ${explainCollision(collision, presences)}`),
    `You are ${cli.handle}. Only agents that have called the Hall lately appear here.`,
  ]);
}

function toRow(presence: Presence, now: number): string[] {
  const { root, caller_root: worktree, task_ref: task } = presence;
  return [
    presence.agent_id,
    worktree ? `${placeName(root)} (worktree ${placeName(worktree)})` : describePlace(presence),
    `${duration(now - presence.last_seen_ms)} ago`,
    describeSignal(presence) + (task ? `; on: ${excerpt(task)}` : ""),
  ];
}
