import { route } from "@/lib/http/route";
import { getOpenApi } from "@/lib/openapi/operations";

export const GET = route(getOpenApi);
