import { createToken, listTokens } from "@/lib/modules/access/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listTokens);
export const POST = route(createToken);
