import { route } from "@/lib/http/route";
import { removeNode } from "@/lib/node/pool/operations";

export const DELETE = route(removeNode);
