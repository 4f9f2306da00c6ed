import { route } from "@/lib/http/route";
import { listMemories, writeMemories } from "@/lib/memory/operations";

export const GET = route(listMemories);
export const POST = route(writeMemories);
