import { route } from "@/lib/http/route";
import { closeTable } from "@/lib/table/operations";

export const POST = route(closeTable);
