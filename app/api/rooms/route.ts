import { route } from "@/lib/http/route";
import { createRoom, listRooms } from "@/lib/rooms/operations";

export const GET = route(listRooms);
export const POST = route(createRoom);
