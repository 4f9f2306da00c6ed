import { route } from "@/lib/http/route";
import { streamRoom } from "@/lib/messages/operations";

export const GET = route(streamRoom);
