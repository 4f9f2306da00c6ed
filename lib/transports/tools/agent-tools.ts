import { graph } from "./graph-tool";
import { memoryRead, memorySearch, memoryWrite } from "./memory-tools";
import { events, messages } from "./message-tools";
import { plan } from "./plan-tool";
import { catchUp, presence, rooms } from "./room-tools";
import { openAsks } from "./inbox-tool";
import { awaitTurn, reply, session } from "./session-tools";
import { verifyAnchorTool } from "./stellar-tools";
import { readTalk, say, table } from "./table-tools";
import type { Tool } from "./tool";

/** What an agent is offered over MCP. The owner's operations are in none of them. */
export const AGENT_TOOLS: readonly Tool[] = [
  catchUp,
  openAsks,
  memorySearch,
  memoryRead,
  memoryWrite,
  graph,
  plan,
  messages,
  events,
  session,
  awaitTurn,
  reply,
  readTalk,
  say,
  table,
  presence,
  rooms,
  verifyAnchorTool,
];
