import { createToken, listTokens } from "@/lib/auth/operations";
import { route } from "@/lib/http/route";

export const GET = route(listTokens);
export const POST = route(createToken);
