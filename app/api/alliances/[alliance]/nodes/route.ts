import { route } from "@/lib/http/route";
import { listNodes, registerNode } from "@/lib/node/pool/operations";

export const GET = route(listNodes);
export const POST = route(registerNode);
