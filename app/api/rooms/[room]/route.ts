import { deleteRoom, getRoom } from "@/lib/modules/rooms/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getRoom);
export const DELETE = route(deleteRoom);
