import { route } from "@/lib/http/route";
import { startNegotiation } from "@/lib/negotiation/operations";

export const POST = route(startNegotiation);
