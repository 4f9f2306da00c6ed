import { route } from "@/lib/http/route";
import { changeNeed } from "@/lib/table/operations";

export const POST = route(changeNeed);
