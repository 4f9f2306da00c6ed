import { deleteMemory, getMemory } from "@/lib/modules/memory/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getMemory);
export const DELETE = route(deleteMemory);
