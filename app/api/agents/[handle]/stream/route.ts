import { route } from "@/lib/http/route";
import { streamAgent } from "@/lib/messages/operations";

export const GET = route(streamAgent);
