import { anchorDecision, getAnchor } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getAnchor);
export const POST = route(anchorDecision);
