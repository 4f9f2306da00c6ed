import { awaitNews } from "@/lib/briefing/operations";
import { route } from "@/lib/http/route";

export const GET = route(awaitNews);
