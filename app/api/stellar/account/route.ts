import { route } from "@/lib/http/route";
import { lookupAccount } from "@/lib/node/stellar/operations";

export const GET = route(lookupAccount);
