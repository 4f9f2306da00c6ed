import { dropSeat } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const DELETE = route(dropSeat);
