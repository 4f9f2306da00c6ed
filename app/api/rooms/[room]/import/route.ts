import { importRoom } from "@/lib/modules/memory/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(importRoom);
