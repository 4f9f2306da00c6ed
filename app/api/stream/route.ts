import { route } from "@/lib/http/route";
import { streamHall } from "@/lib/messages/operations";

export const GET = route(streamHall);
