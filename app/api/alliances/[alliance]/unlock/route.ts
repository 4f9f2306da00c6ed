import { route } from "@/lib/http/route";
import { unlockPrompt } from "@/lib/node/alliances/operations";

export const POST = route(unlockPrompt);
