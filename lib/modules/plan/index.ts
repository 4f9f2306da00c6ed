export { blockTask, noteTask, unblockTask } from "./blocks";
export { sweepClaims } from "./claim-lifetime";
export { findClaimedTasks } from "./claims";
export type { PlanContext } from "./context";
export { setLanded } from "./finish-task";
export { type ChecklistItem, findTasks, withBox } from "./format/checklist";
export { mentions } from "./format/mentions";
export {
  appendTasks,
  insertTasks,
  type NewTask,
  removeTask,
  rewriteTask,
  toTaskText,
  writeUids,
} from "./format/write-tasks";
export { openPlan, planHandlers } from "./handlers";
export { newUid } from "./identity/uid";
export { LapseWatch } from "./lapse-watch";
export { readPlan, readSilences, showTask } from "./read-plan";
export { byUrgency, isReadyFor } from "./ready";
export { asAnnounced, readPlanChanges } from "./store/changes";
export { flagOutdatedTasks } from "./outdated-tasks";
export { searchTasks } from "./search-tasks";
export { readLandingTimes } from "./store/evidence";
