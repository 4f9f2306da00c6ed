import { route } from "@/lib/http/route";
import { joinSession } from "@/lib/negotiation/operations";

export const POST = route(joinSession);
