import { getModelUsage } from "@/lib/modules/llm/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getModelUsage);
