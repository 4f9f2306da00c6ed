import type { reportExit } from "@/lib/modules/waking/contract";
import type { Environment } from "@/lib/platform/config/paths";
import { findClient, findTerminals } from "../identity/find-client";
import { identify } from "../identity/identify";
import { occupantOf, whereaboutsOf } from "../identity/name-agent";
import { type ProcessId, SYSTEM } from "../identity/processes";
import { forgetSubAgent } from "../identity/sub-agents";
import { findHallUrl } from "../reach/find-hall-url";
import { type Caller, callHall } from "./call-hall";
import { waiterOf } from "./waiter";

const WATCH_MS = 2000;
/** A client closes its MCP server's input a moment before it exits. */
const LAST_LOOK_MS = 200;

export async function sendExit(caller: Caller, ownName: string): Promise<void> {
  waiterOf(caller.env, ownName).remove();
  forgetSubAgent(caller.env, ownName);
  await callHall<typeof reportExit>(caller, {
    method: "POST",
    path: "/api/agents/{handle}/exit",
    input: { handle: caller.identity.handle },
  });
}

/**
 * For the MCP server, which outlives a client that is killed, and a terminal that leaves its daemon.
 * Neither runs a hook. The function returned takes a last look, and ends the watch.
 */
export function watchForExit(env: Environment, handle: string | undefined): () => Promise<void> {
  const client = findClient(env, SYSTEM);
  const terminals = new Set<ProcessId>(client && findTerminals(client, process.cwd(), SYSTEM));

  const look = async (): Promise<void> => {
    for (const terminal of [...terminals].filter((one) => !SYSTEM.isAlive(one))) {
      terminals.delete(terminal);
      const { name } = occupantOf(env, terminal).read();
      const { conversationId: id, terminal: latest } = whereaboutsOf(env, name ?? "").read();
      // It may have been resumed in another terminal already.
      if (!name || !id || latest?.pid !== terminal.pid) continue;
      const hallUrl = await findHallUrl(env);
      const identity = identify({
        door: "hook",
        env,
        hallUrl,
        handle,
        client,
        conversation: { id },
      });
      await sendExit({ env, hallUrl, identity }, name);
    }
  };
  // With the Hall down, the presence lapses by itself.
  const lookQuietly = (): Promise<void> => look().catch(() => undefined);
  const timer = setInterval(() => void lookQuietly(), WATCH_MS).unref();

  return async () => {
    clearInterval(timer);
    if (terminals.size > 0) await new Promise((resolve) => setTimeout(resolve, LAST_LOOK_MS));
    await lookQuietly();
  };
}
