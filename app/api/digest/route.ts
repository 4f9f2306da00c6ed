import { getDigest } from "@/lib/modules/overview/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(getDigest);
