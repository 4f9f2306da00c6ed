import { forgetClone } from "@/lib/modules/presence/contract";
import { route } from "@/lib/transports/http/route";

export const DELETE = route(forgetClone);
