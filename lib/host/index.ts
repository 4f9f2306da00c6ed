export { type Hall, openHall } from "./hall";
export { handlerNamed, OPERATIONS } from "./handlers";
export { describeInUse } from "./in-use";
export { invoke } from "./invoke";
export { type LogCall, startCallLine } from "./log-call";
export type { Offline } from "./offline";
