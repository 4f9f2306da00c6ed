import { getPreferences, setPreferences } from "@/lib/modules/sessions/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getPreferences);
export const PUT = route(setPreferences);
