import { route } from "@/lib/http/route";
import { getNegotiation } from "@/lib/negotiation/operations";

export const GET = route(getNegotiation);
