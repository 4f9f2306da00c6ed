import { route } from "@/lib/http/route";
import { getPreferences, setPreferences } from "@/lib/negotiation/operations";

export const GET = route(getPreferences);
export const PUT = route(setPreferences);
