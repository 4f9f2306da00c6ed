import { HallError } from "@/lib/errors/hall-error";
import type { Caller } from "@/lib/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import { implement } from "@/lib/operations/implement";
import type { Hall } from "@/lib/runtime/hall";
import { beginMission, endMission } from "./missions";
import { closeMission, handshake, listPresences, openMission, reportEdits } from "./operations";
import { isProject } from "./presence";
import { readRoster } from "./read-roster";
import type { Sighting } from "./sighting";

export const presenceHandlers = [
  implement(listPresences, (hall, { brain }, { grant }) => readRoster(hall, grant, brain)),

  implement(handshake, (hall, input, caller) => {
    const declaration = { intent: input.intent ?? "", workingSet: input.working_set ?? [] };
    return report(hall, input, caller, { declaration });
  }),

  implement(reportEdits, (hall, input, caller) =>
    report(hall, input, caller, { editedPaths: input.paths }),
  ),

  implement(openMission, async (hall, { agent_id, task }) => {
    const { id, createdAt } = await beginMission(hall, agent_id, task);
    return { id, agent_id, task, created_at: createdAt.toISOString() };
  }),

  implement(closeMission, (hall, { id }, { grant }) => endMission(hall, id, grant)),
];

/** Records what an agent says of itself, and answers with where that leaves it. */
async function report(
  hall: Hall,
  { agent_id, root, caller_root }: ParsedInputOf<typeof handshake>,
  caller: Caller,
  news: Partial<Sighting>,
): Promise<OutputOf<typeof handshake>> {
  const workplace = { root, callerRoot: caller_root ?? undefined };
  hall.presence.see({ agentId: agent_id, at: new Date(), workplace, host: caller.host, ...news });

  const project = isProject(root) ? root : undefined;
  const { presences, collisions } = await readRoster(hall, caller.grant, project);
  const own = presences.find((presence) => presence.agent_id === agent_id);
  if (!own) {
    throw new HallError(
      "conflict",
      `${agent_id} is calling from another project at the same time. Give each agent its own name.`,
    );
  }
  return { ...own, collisions: collisions.filter(({ agent_ids }) => agent_ids.includes(agent_id)) };
}
