import { route } from "@/lib/http/route";
import { getTalk } from "@/lib/table/operations";

export const GET = route(getTalk);
