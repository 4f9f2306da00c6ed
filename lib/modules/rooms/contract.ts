export {
  isRoomName,
  readDisplayName,
  roomNameOf,
  roomNameSchema,
  shortIdOf,
  toDisplayName,
} from "./names";
export {
  createRoom,
  deleteRoom,
  getRoom,
  listRooms,
  roomCreated,
  roomDeleted,
  roomSchema,
  type RoomView,
} from "./operations";
