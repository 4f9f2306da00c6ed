import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { findWorkplace } from "@/lib/cli/identity/find-workplace";
import { identify } from "@/lib/cli/identity/identify";
import { findDefaultRoom } from "@/lib/cli/state/room-binding";
import { seatMemory } from "@/lib/cli/state/seat-memory";
import { findHallUrl } from "@/lib/cli/transport/find-hall-url";
import { findToken } from "@/lib/cli/transport/find-token";
import { createClient } from "@/lib/client/client";
import type { Environment } from "@/lib/config/paths";
import type { OpenDoor, SeatStore } from "@/lib/tools/tool";
import { createMcpServer } from "./create-server";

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
    (signal: AbortSignal): OpenDoor =>
    async (onNotice) => {
      const baseUrl = await findHallUrl(env);
      const client = createClient({ baseUrl, token: findToken(env, baseUrl), identity, onNotice });
      return {
        handle: identity.handle,
        workplace,
        room: room ?? findDefaultRoom(env, workplace?.root),
        seats: seatsOnDisk(env, baseUrl),
        call: (operation, input, caller) =>
          client.call(operation, input, { identity: caller, signal }),
      };
    };

  const aboutCaller = `You are ${identity.handle}; you may leave out \`handle\`, and \`room\` for your project's.`;
  const server = createMcpServer(doorFor, aboutCaller);
  await server.connect(new StdioServerTransport());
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
