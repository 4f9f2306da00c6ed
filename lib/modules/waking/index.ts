export { wakingHandlers } from "./handlers";
export { sweepSleepers } from "./sleepers";
