import { route } from "@/lib/http/route";
import { getOwnSeat } from "@/lib/table/operations";

export const GET = route(getOwnSeat);
