import { route } from "@/lib/http/route";
import { listPlanChanges } from "@/lib/plan/operations";

export const GET = route(listPlanChanges);
