import { route } from "@/lib/http/route";
import { getAllianceCode, rotateAllianceCode } from "@/lib/node/alliances/operations";

export const GET = route(getAllianceCode);
export const POST = route(rotateAllianceCode);
