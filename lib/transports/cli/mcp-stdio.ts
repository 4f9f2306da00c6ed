import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { ADAPTERS } from "@/lib/agent-clients/adapters";
import { watchForExit } from "@/lib/agent-clients/hook/report-exit";
import { identify, type NamedIdentity } from "@/lib/agent-clients/identity/identify";
import { findHallUrl } from "@/lib/agent-clients/reach/find-hall-url";
import { findToken } from "@/lib/agent-clients/reach/find-token";
import { findDefaultRoom } from "@/lib/agent-clients/state/room-binding";
import { seatMemory } from "@/lib/agent-clients/state/seat-memory";
import { findWorkplace } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import { createClient } from "@/lib/transports/client/client";
import { createMcpServer } from "@/lib/transports/mcp/create-server";
import { AGENT_TOOLS } from "@/lib/transports/tools/agent-tools";
import type { OpenToolClient, SeatNotes, SeatStore } from "@/lib/transports/tools/tool";
import { findAgentSite, withGitTools } from "./git/git-tools";

export interface StdioOptions {
  readonly env: Environment;
  readonly handle?: string;
  readonly room?: string;
}

/** MCP on standard input and output, for one agent in one worktree. Resolves when input ends. */
export async function runStdioServer({ env, handle, room }: StdioOptions): Promise<void> {
  const workplace = findWorkplace(".");
  const unsaved = new Map<string, SeatNotes>();
  let identity: NamedIdentity;

  // While the client keeps running, the Hall may start or move, and another conversation may begin.
  const doorFor =
    (signal: AbortSignal, meta: Record<string, unknown> = {}): OpenToolClient =>
    async (onNotice) => {
      const hallUrl = await findHallUrl(env);
      const adapter = ADAPTERS.find((one) => one.conversationOfCall?.(meta));
      const caller = { client: adapter, conversation: adapter?.conversationOfCall?.(meta) };
      identity = identify({ door: "mcp", env, hallUrl, handle, workplace, ...caller });
      const client = createClient({
        baseUrl: hallUrl,
        token: findToken(env, hallUrl),
        identity,
        onNotice: identity.takesNotices ? onNotice : undefined,
      });
      return {
        handle: identity.handle,
        workplace: identity.workplace,
        room: room ?? findDefaultRoom(env, workplace),
        seats: seatsOnDisk(env, hallUrl, unsaved),
        call: (operation, input, named) =>
          client.call(operation, input, { identity: named, signal }),
      };
    };

  const tools = withGitTools(AGENT_TOOLS, () => findAgentSite(env, identity, room));
  const given = handle ?? env.MYCELIUM_AGENT_HANDLE;
  const aboutCaller = `${given ? `You are ${given}; you may` : "You may"} leave out \`handle\`, and \`room\` for your project's.`;
  const server = serveStdio(() => createMcpServer(doorFor, aboutCaller, tools));
  const endWatch = watchForExit(env, handle);
  await new Promise((resolve) => {
    process.stdin.once("close", resolve).once("end", resolve);
    // A terminal that is closed hangs up on the client and this server alike.
    process.once("SIGHUP", resolve);
  });
  await endWatch();
  await server.close();
}

/**
 * The CLI's own files, so that an agent may join by one door and answer by the other. Where the
 * data folder is read-only, the seat works by this door alone.
 */
function seatsOnDisk(env: Environment, server: string, unsaved: Map<string, SeatNotes>): SeatStore {
  return {
    async read(session, handle) {
      const memory = seatMemory(env, { server, session, handle });
      const kept = unsaved.get(`${session}\n${handle}`);
      return {
        key: kept?.key ?? memory.key.read().key,
        round: kept?.round ?? memory.shown.read().round,
      };
    },
    async update(session, handle, notes) {
      const memory = seatMemory(env, { server, session, handle });
      try {
        if (notes.key !== undefined) await memory.key.write({ key: notes.key });
        if (notes.round !== undefined) await memory.shown.write({ round: notes.round });
      } catch {
        const seat = `${session}\n${handle}`;
        const kept = unsaved.get(seat);
        unsaved.set(seat, { key: notes.key ?? kept?.key, round: notes.round ?? kept?.round });
      }
    },
  };
}
