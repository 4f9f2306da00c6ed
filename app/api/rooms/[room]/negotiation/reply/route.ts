import { route } from "@/lib/http/route";
import { replyToTick } from "@/lib/negotiation/operations";

export const POST = route(replyToTick);
