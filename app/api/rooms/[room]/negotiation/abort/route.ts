import { route } from "@/lib/http/route";
import { abortNegotiation } from "@/lib/negotiation/operations";

export const POST = route(abortNegotiation);
