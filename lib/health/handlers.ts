import { isOwner } from "@/lib/auth/grant";
import { implement } from "@/lib/operations/implement";
import { version } from "@/package.json";
import { getHealth } from "./operations";

export const healthHandlers = [
  implement(getHealth, async (hall, _input, { grant }) => {
    const { reason, ...search } = await hall.search.status();
    return {
      status: "ok" as const,
      version,
      database: hall.db.kind,
      ...search,
      ...(isOwner(grant) && { pid: process.pid, reason }),
    };
  }),
];
