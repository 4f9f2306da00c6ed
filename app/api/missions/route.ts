import { route } from "@/lib/http/route";
import { openMission } from "@/lib/presence/operations";

export const POST = route(openMission);
