export { presenceHandlers } from "./handlers";
export { sweepProjects } from "./projects/record-forecast";
export { readRoster, recordsInView } from "./roster";
export { noteActivity, openPresence, type PresenceContext } from "./service";
export { tellCollisions } from "./tell-collisions";
