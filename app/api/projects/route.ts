import { listProjects } from "@/lib/modules/presence/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listProjects);
