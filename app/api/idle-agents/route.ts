import { listIdleAgents } from "@/lib/modules/waking/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listIdleAgents);
