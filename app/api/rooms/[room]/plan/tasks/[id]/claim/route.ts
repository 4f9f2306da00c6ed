import { route } from "@/lib/http/route";
import { claimTask } from "@/lib/plan/operations";

export const POST = route(claimTask);
