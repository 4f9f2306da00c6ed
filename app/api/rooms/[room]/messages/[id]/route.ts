import { route } from "@/lib/http/route";
import { setEventStatus } from "@/lib/messages/operations";

export const PATCH = route(setEventStatus);
