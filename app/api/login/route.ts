import { getLogin, signIn, signOut } from "@/lib/auth/operations";
import { route } from "@/lib/http/route";

export const GET = route(getLogin);
export const POST = route(signIn);
export const DELETE = route(signOut);
