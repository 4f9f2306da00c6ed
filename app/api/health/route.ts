import { getHealth } from "@/lib/health/operations";
import { route } from "@/lib/http/route";

export const GET = route(getHealth);
