import { route } from "@/lib/http/route";
import { queryGraph } from "@/lib/graph/operations";

export const POST = route(queryGraph);
