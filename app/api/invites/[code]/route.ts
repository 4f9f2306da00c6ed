import { acceptInvite, getInvite } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getInvite);
export const POST = route(acceptInvite);
