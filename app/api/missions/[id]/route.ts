import { route } from "@/lib/http/route";
import { closeMission } from "@/lib/presence/operations";

export const DELETE = route(closeMission);
