import { getStellar } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getStellar);
