import { route } from "@/lib/http/route";
import { advanceTable } from "@/lib/table/operations";

export const POST = route(advanceTable);
