import { findRoom } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { normaliseRoot } from "../paths";
import type { PresenceContext } from "../service";
import { endTurn, takeTurn } from "./landing-turns";
import { nameRoom } from "./name-room";
import * as operations from "./operations";
import { readProjects, readVisits } from "./read-projects";
import { forgetClones, recordForecast } from "./record-forecast";
import { findUnlanded, recordLanded } from "./unlanded";
import { whereaboutsOf } from "./visits";

export const projectHandlers: Handlers<PresenceContext> = [
  implement(operations.listProjects, async (context, { brain, project_id, room }, { grant }) => {
    const projects = await readProjects(context, grant, { root: brain, project_id });
    const visits = (await readVisits(context, grant)).filter(
      ({ root }) => !brain || root === normaliseRoot(brain),
    );
    const rooms = [room, ...[...projects.clones, ...visits].map((place) => place.room)];
    return {
      ...projects,
      whereabouts: whereaboutsOf(visits),
      unlanded: await findUnlanded(context, rooms, grant),
      asks_tokens: grant !== undefined,
      now_ms: Date.now(),
    };
  }),

  implement(operations.reportForecast, async (context, report, { grant }) => {
    // A project may still be bound to a room that has been deleted.
    const room = report.room && (await findRoom(context, report.room))?.name;
    await recordForecast(context, { ...report, room }, grant);
    await recordLanded(context, report.commits, grant);
    return readProjects(context, grant, report);
  }),

  implement(operations.forgetClone, async (context, { id }) => {
    const forgotten = await forgetClones(context, (clone) => clone.id === id);
    if (forgotten === 0) throw new HallError("not_found", `No clone ${id} has been reported.`);
  }),

  implement(operations.nameProjectRoom, async (context, input, { grant }) => ({
    room: await nameRoom(context, input, grant),
  })),

  implement(operations.takeLandingTurn, async (context, input, caller) => ({
    ahead: await takeTurn(context, input, caller),
  })),

  implement(operations.endLandingTurn, (context, { id }, { grant }) => endTurn(context, id, grant)),
];
