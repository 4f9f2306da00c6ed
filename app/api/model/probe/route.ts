import { probeModel } from "@/lib/modules/llm/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(probeModel);
