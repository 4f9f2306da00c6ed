import { getGraph } from "@/lib/modules/graph/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getGraph);
