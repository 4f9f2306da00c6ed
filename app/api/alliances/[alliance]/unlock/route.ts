import { unlockPrompt } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(unlockPrompt);
