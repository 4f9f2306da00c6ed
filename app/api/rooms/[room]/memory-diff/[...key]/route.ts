import { diffMemory } from "@/lib/modules/memory/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(diffMemory);
