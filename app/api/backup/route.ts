import { backUpHall } from "@/lib/backup/operations";
import { route } from "@/lib/http/route";

export const POST = route(backUpHall);
