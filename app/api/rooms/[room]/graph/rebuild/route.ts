import { rebuildGraph } from "@/lib/modules/graph/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(rebuildGraph);
