import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { identify } from "@/lib/agent-clients/identity/identify";
import { findHallUrl } from "@/lib/agent-clients/reach/find-hall-url";
import { findToken } from "@/lib/agent-clients/reach/find-token";
import { findDefaultRoom } from "@/lib/agent-clients/state/room-binding";
import { seatMemory } from "@/lib/agent-clients/state/seat-memory";
import { findWorkplace } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import { createClient } from "@/lib/transports/client/client";
import { createMcpServer } from "@/lib/transports/mcp/create-server";
import { AGENT_TOOLS } from "@/lib/transports/tools/agent-tools";
import type { OpenToolClient, SeatStore } from "@/lib/transports/tools/tool";
import { findAgentSite, withGitTools } from "./git/git-tools";

export interface StdioOptions {
  readonly env: Environment;
  readonly handle?: string;
  readonly room?: string;
}

/** MCP on standard input and output, for one agent in one worktree. Resolves when input ends. */
export async function runStdioServer({ env, handle, room }: StdioOptions): Promise<void> {
  const workplace = findWorkplace(".");
  const identity = identify({ door: "mcp", env, handle, workplace });

  // The Hall may start, move or be given another room while the agent's client keeps running.
  const doorFor =
    (signal: AbortSignal): OpenToolClient =>
    async (onNotice) => {
      const baseUrl = await findHallUrl(env);
      const client = createClient({ baseUrl, token: findToken(env, baseUrl), identity, onNotice });
      return {
        handle: identity.handle,
        workplace: identity.workplace,
        room: room ?? findDefaultRoom(env, workplace),
        seats: seatsOnDisk(env, baseUrl),
        call: (operation, input, caller) =>
          client.call(operation, input, { identity: caller, signal }),
      };
    };

  const tools = withGitTools(AGENT_TOOLS, () => findAgentSite(env, identity, room));
  const aboutCaller = `You are ${identity.handle}; you may leave out \`handle\`, and \`room\` for your project's.`;
  const server = serveStdio(() => createMcpServer(doorFor, aboutCaller, tools));
  await new Promise((resolve) => process.stdin.once("close", resolve).once("end", resolve));
  await server.close();
}

/** The CLI's own files, so that an agent may join by one door and answer by the other. */
function seatsOnDisk(env: Environment, server: string): SeatStore {
  return {
    async read(session, handle) {
      const memory = seatMemory(env, { server, session, handle });
      return { ...memory.key.read(), ...memory.shown.read() };
    },
    async update(session, handle, { key, round }) {
      const memory = seatMemory(env, { server, session, handle });
      if (key !== undefined) await memory.key.write({ key });
      if (round !== undefined) await memory.shown.write({ round });
    },
  };
}
