export { presenceHandlers } from "./handlers";
export { recordExit, tellNamesakes } from "./namesakes";
export { forgetProjectsIn, sweepProjects } from "./projects/record-forecast";
export { readRoster, recordsInView } from "./roster";
export { noteActivity, openPresence, type PresenceContext } from "./service";
export { tellCollisions } from "./tell-collisions";
