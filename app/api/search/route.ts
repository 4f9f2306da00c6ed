import { searchHall } from "@/lib/modules/search/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(searchHall);
