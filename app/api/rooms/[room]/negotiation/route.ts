import { getNegotiation } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getNegotiation);
