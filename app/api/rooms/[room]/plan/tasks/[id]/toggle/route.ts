import { route } from "@/lib/http/route";
import { toggleTask } from "@/lib/plan/operations";

export const POST = route(toggleTask);
