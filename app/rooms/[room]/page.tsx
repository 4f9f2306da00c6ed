export { RoomPage as default } from "@/components/room/room-page";
