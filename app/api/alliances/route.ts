import { addAlliance, listAlliances } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listAlliances);
export const POST = route(addAlliance);
