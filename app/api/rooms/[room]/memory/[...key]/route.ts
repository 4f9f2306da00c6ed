import { route } from "@/lib/http/route";
import { deleteMemory, getMemory } from "@/lib/memory/operations";

export const GET = route(getMemory);
export const DELETE = route(deleteMemory);
