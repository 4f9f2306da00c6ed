import { route } from "@/lib/http/route";
import { setPlanTitle } from "@/lib/plan/operations";

export const PUT = route(setPlanTitle);
