import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listMessages);
export const POST = route(postMessage);
