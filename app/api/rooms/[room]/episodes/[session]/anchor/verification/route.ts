import { route } from "@/lib/http/route";
import { verifyAnchor } from "@/lib/node/stellar/operations";

export const GET = route(verifyAnchor);
