import { route } from "@/lib/http/route";
import { markReady } from "@/lib/table/operations";

export const POST = route(markReady);
