import { editTask, getTask } from "@/lib/modules/plan/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getTask);
export const PATCH = route(editTask);
