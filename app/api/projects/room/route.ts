import { nameProjectRoom } from "@/lib/modules/presence/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(nameProjectRoom);
