import { route } from "@/lib/http/route";
import { deleteMemory, getMemory } from "@/lib/memory/operations";
import { searchMemories } from "@/lib/search/operations";

export const POST = route(searchMemories);

// This folder hides the catch-all beside it from a memory whose key is "search".
export const GET = route(getMemory);
export const DELETE = route(deleteMemory);
