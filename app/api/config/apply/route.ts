import { applyConfig } from "@/lib/config/operations";
import { route } from "@/lib/http/route";

export const POST = route(applyConfig);
