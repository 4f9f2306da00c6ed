import type { Operation } from "@/lib/platform/operations/define";
import { isOwner } from "@/lib/platform/operations/grant";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { describeApi, type OpenApiDocument } from "@/lib/platform/operations/openapi";
import { version } from "@/package.json";
import type { Hall } from "./hall";
import { describeInUse } from "./in-use";
import { getHealth, getOpenApi } from "./operations";

/** Given the operations lazily, because its own are among them. */
export function hostHandlers(operations: () => readonly Operation[]): Handlers<Hall> {
  let document: OpenApiDocument | undefined;
  return [
    implement(getHealth, async (hall, _input, { grant }) => {
      const { reason, ...search } = await hall.search.status();
      return {
        status: "ok" as const,
        version,
        database: hall.db.kind,
        ...search,
        ...(isOwner(grant) && { pid: process.pid, reason, in_use: describeInUse(hall) }),
      };
    }),
    implement(getOpenApi, async () => (document ??= describeApi(operations()))),
  ];
}
