import { graph } from "@/lib/transports/tools/graph-tool";
import { memoryRead, memorySearch, memoryWrite } from "@/lib/transports/tools/memory-tools";
import { events, messages } from "@/lib/transports/tools/message-tools";
import { plan } from "@/lib/transports/tools/plan-tool";
import { catchUp, presence, rooms } from "@/lib/transports/tools/room-tools";
import { openAsks } from "@/lib/transports/tools/inbox-tool";
import { awaitTurn, reply, session } from "@/lib/transports/tools/session-tools";
import {
  anchorDecisionTool,
  lookupAccountTool,
  verifyAnchorTool,
} from "@/lib/transports/tools/stellar-tools";
import { readTalk, say, table } from "@/lib/transports/tools/table-tools";
import type { Tool } from "@/lib/transports/tools/tool";
import { ALLIANCE_LOOP, searchPool } from "./alliance-tools";
import type { Place } from "./tab-client";

const MEMORY = [memorySearch, memoryRead, memoryWrite];
const SESSION = [openAsks, session, awaitTurn, reply, readTalk, say, table];
const STELLAR = [anchorDecisionTool, verifyAnchorTool, lookupAccountTool];

/** Each list is a constant, so that a page's tools are not registered again while it stays. */
const VERBS: readonly (readonly [RegExp, readonly Tool[]])[] = [
  [/^\/$/, [rooms, presence, catchUp, openAsks, ...ALLIANCE_LOOP]],
  [/^\/alliances\/?$/, [...ALLIANCE_LOOP, searchPool]],
  [/^\/rooms\/[^/]+\/?$/, [catchUp, plan, messages, events, presence, ...MEMORY, ...SESSION]],
  [/^\/rooms\/[^/]+\/memory(\/|$)/, MEMORY],
  [/^\/rooms\/[^/]+\/graph\/?$/, [graph, memorySearch, memoryRead]],
  [/^\/rooms\/[^/]+\/sessions\/[^/]+\/?$/, [...SESSION, messages, ...STELLAR]],
];

const NONE: readonly Tool[] = [];

/** What an agent can do on the page at `pathname`, and what the page is about. */
export function pageAt(pathname: string): Place & { verbs: readonly Tool[] } {
  const [, room, session] = /^\/rooms\/([^/]+)(?:\/sessions\/([^/]+))?/.exec(pathname) ?? [];
  return {
    verbs: VERBS.find(([pattern]) => pattern.test(pathname))?.[1] ?? NONE,
    room: room && decodeURIComponent(room),
    session: session && decodeURIComponent(session),
  };
}
