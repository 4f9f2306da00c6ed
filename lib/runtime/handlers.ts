import { authHandlers } from "@/lib/auth/handlers";
import { backupHandlers } from "@/lib/backup/handlers";
import { briefingHandlers } from "@/lib/briefing/handlers";
import { configHandlers } from "@/lib/config/handlers";
import { graphHandlers } from "@/lib/graph/handlers";
import { healthHandlers } from "@/lib/health/handlers";
import { memoryHandlers } from "@/lib/memory/handlers";
import { messageHandlers } from "@/lib/messages/handlers";
import { modelHandlers } from "@/lib/model/handlers";
import { negotiationHandlers } from "@/lib/negotiation/handlers";
import { nodeHandlers } from "@/lib/node/handlers";
import { openApiHandlers } from "@/lib/openapi/handlers";
import type { Operation } from "@/lib/operations/define";
import type { Handler } from "@/lib/operations/implement";
import { overviewHandlers } from "@/lib/overview/handlers";
import { planHandlers } from "@/lib/plan/handlers";
import { presenceHandlers } from "@/lib/presence/handlers";
import { roomHandlers } from "@/lib/rooms/handlers";
import { searchHandlers } from "@/lib/search/handlers";
import { tableHandlers } from "@/lib/table/handlers";

/** Everything that the Hall can do. */
const HANDLERS: readonly Handler[] = [
  ...healthHandlers,
  ...configHandlers,
  ...backupHandlers,
  ...authHandlers,
  ...roomHandlers,
  ...memoryHandlers,
  ...searchHandlers,
  ...planHandlers,
  ...messageHandlers,
  ...negotiationHandlers,
  ...tableHandlers,
  ...graphHandlers,
  ...modelHandlers,
  ...presenceHandlers,
  ...briefingHandlers,
  ...overviewHandlers,
  ...nodeHandlers,
  ...openApiHandlers(() => OPERATIONS),
];

export const OPERATIONS: readonly Operation[] = HANDLERS.map((handler) => handler.operation);

const HANDLER_BY_NAME = new Map(HANDLERS.map((handler) => [handler.operation.name, handler]));

export function handlerNamed(name: string): Handler {
  const handler = HANDLER_BY_NAME.get(name);
  if (!handler) throw new Error(`The operation ${name} has no handler.`);
  return handler;
}
