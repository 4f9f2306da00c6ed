import { route } from "@/lib/http/route";
import { handshake } from "@/lib/presence/operations";

export const POST = route(handshake);
