import { route } from "@/lib/http/route";
import { acceptInvite, getInvite } from "@/lib/table/operations";

export const GET = route(getInvite);
export const POST = route(acceptInvite);
