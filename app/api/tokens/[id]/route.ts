import { revokeToken } from "@/lib/modules/access/contract";
import { route } from "@/lib/transports/http/route";

export const DELETE = route(revokeToken);
