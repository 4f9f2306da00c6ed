import { door } from "@/lib/http/route";

export const POST = door("mcp");
