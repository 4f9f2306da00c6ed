import { markDigestRead } from "@/lib/modules/overview/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(markDigestRead);
