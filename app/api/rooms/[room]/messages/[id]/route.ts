import { getMessage, setEventStatus } from "@/lib/modules/messages/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getMessage);
export const PATCH = route(setEventStatus);
