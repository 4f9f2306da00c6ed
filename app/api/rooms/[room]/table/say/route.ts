import { route } from "@/lib/http/route";
import { sayLine } from "@/lib/table/operations";

export const POST = route(sayLine);
