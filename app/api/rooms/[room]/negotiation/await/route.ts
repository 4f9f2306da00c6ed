import { route } from "@/lib/http/route";
import { awaitNegotiation } from "@/lib/negotiation/operations";

export const GET = route(awaitNegotiation);
