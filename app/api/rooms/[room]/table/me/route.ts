import { route } from "@/lib/http/route";
import { getMe } from "@/lib/table/operations";

export const GET = route(getMe);
