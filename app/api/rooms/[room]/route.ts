import { route } from "@/lib/http/route";
import { deleteRoom, getRoom } from "@/lib/rooms/operations";

export const GET = route(getRoom);
export const DELETE = route(deleteRoom);
