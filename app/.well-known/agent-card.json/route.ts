import { door } from "@/lib/http/route";

export const GET = door("agentCard");
