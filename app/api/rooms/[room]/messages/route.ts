import { route } from "@/lib/http/route";
import { listMessages, postMessage } from "@/lib/messages/operations";

export const GET = route(listMessages);
export const POST = route(postMessage);
