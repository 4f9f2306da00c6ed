import { listNodes, registerNode } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listNodes);
export const POST = route(registerNode);
