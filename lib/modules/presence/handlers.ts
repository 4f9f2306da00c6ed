import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { deriveCollisions } from "./collisions";
import * as operations from "./operations";
import type { handshake } from "./operations";
import { isProject } from "./presence";
import { projectHandlers } from "./projects/handlers";
import { closeMission, openMission, readPresences, readRoster } from "./roster";
import type { PresenceContext } from "./service";
import type { Sighting } from "./sighting";

export const presenceHandlers: Handlers<PresenceContext> = [
  ...projectHandlers,
  implement(operations.listPresences, (context, { brain, project_id }, { grant }) =>
    readRoster(context, grant, { root: brain, project_id }),
  ),

  implement(operations.handshake, (context, input, caller) => {
    const declaration = { intent: input.intent ?? "", workingSet: input.working_set ?? [] };
    return report(context, input, caller, { declaration });
  }),

  implement(operations.reportEdits, (context, input, caller) =>
    report(context, input, caller, { editedPaths: input.paths }),
  ),

  implement(operations.openMission, async (context, { agent_id, task }) => {
    const { id, createdAt } = await openMission(context, agent_id, task);
    return { id, agent_id, task, created_at: createdAt.toISOString() };
  }),

  implement(operations.closeMission, (context, { id }, { grant }) =>
    closeMission(context, id, grant),
  ),
];

/** Records what an agent says of itself, and answers with where that leaves it. */
async function report(
  context: PresenceContext,
  { agent_id, root, caller_root, project_id }: ParsedInputOf<typeof handshake>,
  caller: Caller,
  news: Partial<Sighting>,
): Promise<OutputOf<typeof handshake>> {
  const ofCaller = caller.workplace?.root === root ? caller.workplace : undefined;
  const projectId = project_id ?? ofCaller?.projectId;
  const workplace = { root, callerRoot: caller_root ?? undefined, projectId };
  context.presence.see({
    agentId: agent_id,
    at: new Date(),
    workplace,
    isStartFolder: ofCaller !== undefined && caller.door === "mcp",
    host: caller.host,
    ...news,
  });

  // An MCP server's agent may be in another worktree, or in a submodule.
  const project = isProject(root) && caller.door !== "mcp" ? { root, project_id: projectId } : {};
  const presences = await readPresences(context, caller.grant, project);
  const collisions = deriveCollisions(presences);
  const own = presences.find((presence) => presence.agent_id === agent_id);
  if (!own) {
    throw new HallError(
      "conflict",
      `${agent_id} is calling from another project at the same time. Give each agent its own name.`,
    );
  }
  return { ...own, collisions: collisions.filter(({ agent_ids }) => agent_ids.includes(agent_id)) };
}
