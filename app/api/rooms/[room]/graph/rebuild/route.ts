import { route } from "@/lib/http/route";
import { rebuildGraph } from "@/lib/graph/operations";

export const POST = route(rebuildGraph);
