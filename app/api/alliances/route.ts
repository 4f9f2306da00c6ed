import { route } from "@/lib/http/route";
import { addAlliance, listAlliances } from "@/lib/node/alliances/operations";

export const GET = route(listAlliances);
export const POST = route(addAlliance);
