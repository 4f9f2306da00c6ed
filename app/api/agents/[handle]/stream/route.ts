import { streamAgent } from "@/lib/host/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(streamAgent);
