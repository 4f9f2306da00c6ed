import { route } from "@/lib/http/route";
import { createInvite } from "@/lib/table/operations";

export const POST = route(createInvite);
