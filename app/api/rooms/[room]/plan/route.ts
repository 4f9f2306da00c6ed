import { route } from "@/lib/http/route";
import { getPlan } from "@/lib/plan/operations";

export const GET = route(getPlan);
