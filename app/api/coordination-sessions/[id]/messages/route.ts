import { route } from "@/lib/http/route";
import { listSessionMessages } from "@/lib/negotiation/operations";

export const GET = route(listSessionMessages);
