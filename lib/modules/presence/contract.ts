export { collisionsOf } from "./collisions";
export { describeCollision, describeSignal, explainCollision } from "./describe-collision";
export {
  closeMission,
  handshake,
  listPresences,
  MAX_WORKING_SET,
  openMission,
  reportEdits,
} from "./operations";
export {
  type Collision,
  DEMO_HOST,
  describePlace,
  isSameProject,
  placeName,
  type Presence,
  presenceChanged,
  ROOM_ROOT_PREFIX,
  type Roster,
} from "./presence";
export {
  branchName,
  describeCheckout,
  describeConflict,
  describeFiles,
  isOfBaseConflict,
  describeLines,
  describeSide,
  worstFile,
} from "./projects/describe-conflict";
export {
  endLandingTurn,
  forgetClone,
  listProjects,
  nameProjectRoom,
  reportForecast,
  takeLandingTurn,
  TURN_TTL_MS,
} from "./projects/operations";
export {
  type BranchState,
  type Checkout,
  type Clone,
  type Conflict,
  conflictCleared,
  type ConflictedFile,
  conflictFound,
  projectChanged,
  type Projects,
  REPORT_LIMITS,
  type UnlandedTask,
} from "./projects/project";
