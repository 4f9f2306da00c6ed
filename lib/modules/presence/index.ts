export { presenceHandlers } from "./handlers";
export { readRoster, recordsInView } from "./roster";
export { noteActivity, openPresence, type PresenceContext } from "./service";
export { tellCollisions } from "./tell-collisions";
