import { reportExit } from "@/lib/modules/waking/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(reportExit);
