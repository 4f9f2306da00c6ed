import { answerQuestion } from "@/lib/modules/inbox/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(answerQuestion);
