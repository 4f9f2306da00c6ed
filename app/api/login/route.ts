import { getLogin, signIn, signOut } from "@/lib/modules/access/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getLogin);
export const POST = route(signIn);
export const DELETE = route(signOut);
