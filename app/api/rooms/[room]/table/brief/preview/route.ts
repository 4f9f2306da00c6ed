import { previewBrief } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(previewBrief);
