import { setPlanTitle } from "@/lib/modules/plan/contract";
import { route } from "@/lib/transports/http/route";

export const PUT = route(setPlanTitle);
