export { type Channel, requireChannel, roomChannel, sessionChannel } from "./channel";
export {
  findRoom,
  findRooms,
  folderOf,
  listRoomFolders,
  requireRoom,
  type Room,
  toRoomView,
  withRoomFiles,
  withRoomList,
} from "./find-room";
export { openRooms, roomHandlers, type RoomsContext } from "./handlers";
