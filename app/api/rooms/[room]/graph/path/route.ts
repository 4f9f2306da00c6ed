import { route } from "@/lib/http/route";
import { getGraphPath } from "@/lib/graph/operations";

export const GET = route(getGraphPath);
