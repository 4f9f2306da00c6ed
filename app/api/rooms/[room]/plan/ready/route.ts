import { listReadyTasks } from "@/lib/modules/plan/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listReadyTasks);
