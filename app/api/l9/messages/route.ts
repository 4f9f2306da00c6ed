import { route } from "@/lib/http/route";
import { postEnvelope } from "@/lib/negotiation/operations";

export const POST = route(postEnvelope);
