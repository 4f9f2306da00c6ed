import { importTasks } from "@/lib/modules/plan/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(importTasks);
