import { restoreHall } from "@/lib/modules/backup/contract";
import { route } from "@/lib/transports/http/route";

export const POST = route(restoreHall);
