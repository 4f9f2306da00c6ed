import { route } from "@/lib/http/route";
import { removeAlliance } from "@/lib/node/alliances/operations";

export const DELETE = route(removeAlliance);
