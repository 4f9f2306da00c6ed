import { route } from "@/lib/http/route";
import { getOverview } from "@/lib/overview/operations";

export const GET = route(getOverview);
