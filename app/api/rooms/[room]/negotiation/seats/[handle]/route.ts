import { route } from "@/lib/http/route";
import { dropSeat } from "@/lib/negotiation/operations";

export const DELETE = route(dropSeat);
