import { endpoint } from "@/lib/transports/http/route";

export const GET = endpoint("agentCard");
