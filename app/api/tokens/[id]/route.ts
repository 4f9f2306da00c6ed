import { revokeToken } from "@/lib/auth/operations";
import { route } from "@/lib/http/route";

export const DELETE = route(revokeToken);
