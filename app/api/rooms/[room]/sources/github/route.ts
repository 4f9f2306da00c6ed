import { receiveGithubWebhook } from "@/lib/modules/messages/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(receiveGithubWebhook);
