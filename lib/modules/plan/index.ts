export { asAnnounced, readPlanChanges } from "./changes";
export { appendTask, findTasks, toTaskText } from "./checklist";
export { findClaimedTasks, sweepClaims } from "./claims";
export { openPlan, type PlanContext, planHandlers } from "./handlers";
export { isOpenTo, mentions } from "./mentions";
export { readPlan } from "./read-plan";
