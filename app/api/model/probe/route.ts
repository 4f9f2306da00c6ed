import { route } from "@/lib/http/route";
import { probeModel } from "@/lib/model/operations";

export const POST = route(probeModel);
