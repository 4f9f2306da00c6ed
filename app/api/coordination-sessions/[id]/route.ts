import { route } from "@/lib/http/route";
import { getSession } from "@/lib/negotiation/operations";

export const GET = route(getSession);
