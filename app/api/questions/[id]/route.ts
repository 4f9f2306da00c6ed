import { getQuestion } from "@/lib/modules/inbox/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getQuestion);
