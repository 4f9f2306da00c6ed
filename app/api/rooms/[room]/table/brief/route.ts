import { putBrief } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const PUT = route(putBrief);
