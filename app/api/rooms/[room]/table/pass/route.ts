import { route } from "@/lib/http/route";
import { passTurn } from "@/lib/table/operations";

export const POST = route(passTurn);
