import { route } from "@/lib/http/route";
import { askToSay } from "@/lib/table/operations";

export const POST = route(askToSay);
