import { route } from "@/lib/http/route";
import { getGraph } from "@/lib/graph/operations";

export const GET = route(getGraph);
