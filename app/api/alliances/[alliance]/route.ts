import { removeAlliance } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const DELETE = route(removeAlliance);
