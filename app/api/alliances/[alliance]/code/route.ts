import { getAllianceCode, rotateAllianceCode } from "@/lib/modules/node/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getAllianceCode);
export const POST = route(rotateAllianceCode);
