import { implement } from "@/lib/operations/implement";
import { version } from "@/package.json";
import { getHealth } from "./operations";

export const healthHandlers = [
  implement(getHealth, async (hall) => ({
    status: "ok" as const,
    version,
    pid: process.pid,
    database: hall.db.kind,
    ...(await hall.search.status()),
  })),
];
