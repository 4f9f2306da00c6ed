import { route } from "@/lib/http/route";
import { getStellar } from "@/lib/node/stellar/operations";

export const GET = route(getStellar);
