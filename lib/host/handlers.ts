import { accessHandlers } from "@/lib/modules/access";
import { backupHandlers } from "@/lib/modules/backup";
import { graphHandlers } from "@/lib/modules/graph";
import { inboxHandlers } from "@/lib/modules/inbox";
import { llmHandlers } from "@/lib/modules/llm";
import { memoryHandlers } from "@/lib/modules/memory";
import { messageHandlers } from "@/lib/modules/messages";
import { nodeHandlers } from "@/lib/modules/node";
import { overviewHandlers } from "@/lib/modules/overview";
import { planHandlers } from "@/lib/modules/plan";
import { presenceHandlers } from "@/lib/modules/presence";
import { roomHandlers } from "@/lib/modules/rooms";
import { searchHandlers } from "@/lib/modules/search";
import { negotiationHandlers, tableHandlers } from "@/lib/modules/sessions";
import { wakingHandlers } from "@/lib/modules/waking";
import type { Operation } from "@/lib/platform/operations/define";
import type { Handler, Handlers } from "@/lib/platform/operations/implement";
import { configHandlers } from "./config";
import type { Hall } from "./hall";
import { hostHandlers } from "./health";
import type { Contexts } from "./modules";
import { streamHandlers } from "./streams";

/** Everything that the Hall can do. A module's handlers get its own context, and no more. */
const HANDLERS: Handlers<Hall> = [
  ...hostHandlers(() => OPERATIONS),
  ...configHandlers,
  ...streamHandlers,
  ...within("rooms", roomHandlers),
  ...within("access", accessHandlers),
  ...within("llm", llmHandlers),
  ...within("memory", memoryHandlers),
  ...within("search", searchHandlers),
  ...within("messages", messageHandlers),
  ...within("graph", graphHandlers),
  ...within("plan", planHandlers),
  ...within("presence", presenceHandlers),
  ...within("sessions", [...negotiationHandlers, ...tableHandlers]),
  ...within("inbox", inboxHandlers),
  ...within("waking", wakingHandlers),
  ...within("overview", overviewHandlers),
  ...within("backup", backupHandlers),
  ...within("node", nodeHandlers),
];

export const OPERATIONS: readonly Operation[] = HANDLERS.map((handler) => handler.operation);

const HANDLER_BY_NAME = new Map(HANDLERS.map((handler) => [handler.operation.name, handler]));

export function handlerNamed(name: string): Handler<Hall> {
  const handler = HANDLER_BY_NAME.get(name);
  if (!handler) throw new Error(`The operation ${name} has no handler.`);
  return handler;
}

function within<Name extends keyof Contexts>(
  module: Name,
  handlers: Handlers<Contexts[Name]>,
): Handlers<Hall> {
  return handlers.map(({ operation, handle, explainInvalid }) => ({
    operation,
    handle: (hall, ...call) => handle(hall.contexts[module], ...call),
    explainInvalid:
      explainInvalid && ((hall, ...refused) => explainInvalid(hall.contexts[module], ...refused)),
  }));
}
