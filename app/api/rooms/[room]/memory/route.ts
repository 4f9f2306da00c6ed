import { listMemories, writeMemories } from "@/lib/modules/memory/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listMemories);
export const POST = route(writeMemories);
