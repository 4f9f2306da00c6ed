import { deleteMemory, getMemory } from "@/lib/modules/memory/contract";
import { searchMemories } from "@/lib/modules/search/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(searchMemories);

// This folder hides the catch-all beside it from a memory whose key is "search".
export const GET = route(getMemory);
export const DELETE = route(deleteMemory);
