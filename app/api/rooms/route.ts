import { createRoom, listRooms } from "@/lib/modules/rooms/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listRooms);
export const POST = route(createRoom);
