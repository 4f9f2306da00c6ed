import { route } from "@/lib/http/route";
import { getSignedLines, postSignedLine } from "@/lib/table/operations";

export const GET = route(getSignedLines);
export const POST = route(postSignedLine);
