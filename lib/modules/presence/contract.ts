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
  describePlace,
  placeName,
  type Presence,
  presenceChanged,
  ROOM_ROOT_PREFIX,
  type Roster,
} from "./presence";
