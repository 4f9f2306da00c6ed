import { getConfig } from "@/lib/config/operations";
import { route } from "@/lib/http/route";

export const GET = route(getConfig);
