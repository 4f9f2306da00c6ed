import { endpoint } from "@/lib/transports/http/route";

export const POST = endpoint("mcp");
