import { route } from "@/lib/http/route";
import { reportEdits } from "@/lib/presence/operations";

export const POST = route(reportEdits);
