import { door } from "@/lib/http/route";

export const POST = door("mcp");
export const GET = door("mcp");
export const DELETE = door("mcp");
