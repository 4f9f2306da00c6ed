import { route } from "@/lib/http/route";
import { anchorDecision, getAnchor } from "@/lib/node/stellar/operations";

export const GET = route(getAnchor);
export const POST = route(anchorDecision);
