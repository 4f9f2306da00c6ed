import { route } from "@/lib/http/route";
import { reindexRoom } from "@/lib/memory/operations";

export const POST = route(reindexRoom);
