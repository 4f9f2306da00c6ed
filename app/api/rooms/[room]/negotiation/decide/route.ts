import { route } from "@/lib/http/route";
import { decideNegotiation } from "@/lib/negotiation/operations";

export const POST = route(decideNegotiation);
