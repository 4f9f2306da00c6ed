import { route } from "@/lib/http/route";
import { browseMemories } from "@/lib/memory/operations";

export const GET = route(browseMemories);
