import { route } from "@/lib/http/route";
import { claimNextTask } from "@/lib/plan/operations";

export const POST = route(claimNextTask);
