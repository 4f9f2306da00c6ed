import { listMemoryHistory, purgeHistory } from "@/lib/modules/memory/contract";
import { route } from "@/lib/transports/http/route";

export const GET = route(listMemoryHistory);
export const DELETE = route(purgeHistory);
