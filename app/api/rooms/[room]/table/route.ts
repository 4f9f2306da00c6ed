import { route } from "@/lib/http/route";
import { getTable } from "@/lib/table/operations";

export const GET = route(getTable);
