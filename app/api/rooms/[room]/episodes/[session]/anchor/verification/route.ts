import { verifyAnchor } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(verifyAnchor);
