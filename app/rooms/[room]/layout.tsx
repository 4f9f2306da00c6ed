export { RoomFrame as default } from "@/components/room/room-frame";
