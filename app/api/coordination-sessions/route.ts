import { route } from "@/lib/http/route";
import { listSessions } from "@/lib/negotiation/operations";

export const GET = route(listSessions);
