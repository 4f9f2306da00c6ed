import { endLandingTurn, takeLandingTurn } from "@/lib/modules/presence/contract";
import { route } from "@/lib/transports/http/route";

export const PUT = route(takeLandingTurn);
export const DELETE = route(endLandingTurn);
