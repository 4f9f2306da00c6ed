import { route } from "@/lib/http/route";
import { listPresences } from "@/lib/presence/operations";

export const GET = route(listPresences);
