import { route } from "@/lib/http/route";
import { commitToPlan } from "@/lib/table/operations";

export const POST = route(commitToPlan);
