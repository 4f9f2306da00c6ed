import { applyConfig } from "@/lib/host/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(applyConfig);
