import { getSignedLines, postSignedLine } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getSignedLines);
export const POST = route(postSignedLine);
