import { route } from "@/lib/http/route";
import { spawnSession } from "@/lib/negotiation/operations";

export const POST = route(spawnSession);
