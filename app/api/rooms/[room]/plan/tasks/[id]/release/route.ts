import { route } from "@/lib/http/route";
import { releaseTask } from "@/lib/plan/operations";

export const POST = route(releaseTask);
