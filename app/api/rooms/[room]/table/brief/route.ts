import { route } from "@/lib/http/route";
import { putBrief } from "@/lib/table/operations";

export const PUT = route(putBrief);
