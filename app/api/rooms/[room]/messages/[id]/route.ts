import { setEventStatus } from "@/lib/modules/messages/contract";
import { route } from "@/lib/transports/http/route";

export const PATCH = route(setEventStatus);
