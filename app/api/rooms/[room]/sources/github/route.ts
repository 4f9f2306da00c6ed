import { route } from "@/lib/http/route";
import { receiveGithubWebhook } from "@/lib/messages/operations";

export const POST = route(receiveGithubWebhook);
