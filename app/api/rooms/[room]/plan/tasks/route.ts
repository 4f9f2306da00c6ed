import { route } from "@/lib/http/route";
import { addTask } from "@/lib/plan/operations";

export const POST = route(addTask);
