import type { InboxContext } from "@/lib/modules/inbox";
import { recordExit } from "@/lib/modules/presence";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { waitUntilNeeded } from "./await-wake";
import { awaitWake, listIdleAgents, reportExit, reportPrompt } from "./operations";
import { endWait, listIdle } from "./sleepers";

export const wakingHandlers: Handlers<InboxContext> = [
  implement(awaitWake, waitUntilNeeded),
  implement(reportPrompt, (context, { handle }) => endWait(context, handle, "prompt")),
  implement(reportExit, async (context, { handle }, { instance }) => {
    await recordExit(context, handle, instance);
    await endWait(context, handle, "exit");
  }),
  implement(listIdleAgents, async (context, _, { grant }) => ({
    idle: await listIdle(context, grant),
  })),
];
