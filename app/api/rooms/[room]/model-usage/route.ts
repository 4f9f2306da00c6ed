import { route } from "@/lib/http/route";
import { getModelUsage } from "@/lib/model/operations";

export const GET = route(getModelUsage);
