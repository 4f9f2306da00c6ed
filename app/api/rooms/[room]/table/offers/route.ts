import { route } from "@/lib/http/route";
import { offerOnNeed } from "@/lib/table/operations";

export const POST = route(offerOnNeed);
