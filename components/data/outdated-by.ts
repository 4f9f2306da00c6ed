import { type ChangeItem, getHealth, type StreamItem } from "@/lib/host/contract";
import { getGraph, queryGraph } from "@/lib/modules/graph/contract";
import { getModelUsage } from "@/lib/modules/llm/contract";
import {
  browseMemories,
  diffMemory,
  getMemory,
  listDeleted,
  listMemoryHistory,
  listMemories,
  resolveLinks,
} from "@/lib/modules/memory/contract";
import { eventOf, getMessage, listMessages, type Message } from "@/lib/modules/messages/contract";
import {
  getAllianceCode,
  getAnchor,
  getStellar,
  listAlliances,
  listNodes,
  unlockPrompt,
} from "@/lib/modules/node/contract";
import { getDigest, getOverview } from "@/lib/modules/overview/contract";
import { getPlan, getTask } from "@/lib/modules/plan/contract";
import { listPresences, listProjects } from "@/lib/modules/presence/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import { searchHall, searchMemories } from "@/lib/modules/search/contract";
import {
  getInvite,
  getMe,
  getOwnSeat,
  getSession,
  getTable,
  getTalk,
  listSessionMessages,
  listSessions,
} from "@/lib/modules/sessions/contract";
import { listIdleAgents } from "@/lib/modules/waking/contract";
import type { Operation } from "@/lib/platform/operations/define";
import type { OperationKey } from "./operation-query";

export type Outdated = (key: OperationKey) => boolean;

const HISTORY = [listMemoryHistory, diffMemory, listDeleted];
const NOTES = [getMemory, listMemories, browseMemories, resolveLinks];
const MEMORY = [...NOTES, ...HISTORY, searchMemories, searchHall, getHealth];
const SESSIONS = [listSessions, getSession, getTable, getOwnSeat, getMe, getInvite];

const BY_CHANGE: Record<ChangeItem["type"], readonly Operation[] | "all"> = {
  room_created: "all",
  room_deleted: "all",
  log_trimmed: "all",
  memory_changed: [...MEMORY, getOverview],
  memory_overwritten: [],
  memory_superseded: [],
  tasks_outdated: [getOverview],
  history_purged: [...HISTORY, getMemory],
  index_progress: MEMORY,
  plan_changed: [getPlan, getTask, listProjects, getMe, getOverview],
  session_changed: [...SESSIONS, getOverview],
  "room.table": SESSIONS,
  "room.talk": [getTalk, getMe],
  inbox_changed: [getOverview],
  presence_changed: [listPresences, listProjects],
  project_changed: [listPresences, listProjects],
  idle_changed: [listIdleAgents],
  waking_held: [getOverview],
  conflict_found: [],
  conflict_cleared: [],
  graph_changed: [getGraph, queryGraph],
  model_used: [getModelUsage],
  alliance_changed: [listAlliances, getAllianceCode, unlockPrompt, listNodes],
  anchor_changed: [getAnchor],
  config_applied: [getModelUsage, getStellar, getAnchor],
};

export function isMessage(item: StreamItem): item is Message {
  return "message_type" in item;
}

export function outdatedBy(item: StreamItem): Outdated {
  const operations = isMessage(item) ? readersOf(item) : (BY_CHANGE[item.type] ?? "all");
  const room = "room_name" in item && item.room_name && roomNameOf(item.room_name);
  return ([name, input]) => {
    const asked = input.room ?? input.parent_room;
    if (room && asked && roomNameOf(String(asked)).normalize() !== room.normalize()) return false;
    // The digest is made from what the overview is.
    const reader = name === getDigest.name ? getOverview.name : name;
    return operations === "all" || operations.some((operation) => operation.name === reader);
  };
}

/** The activity is not among them: it takes messages straight from the stream. */
function readersOf(message: Message): readonly Operation[] {
  if (message.room_name !== roomNameOf(message.room_name)) {
    return message.message_type === "broadcast"
      ? [listSessionMessages, getOverview]
      : [...SESSIONS, getOverview];
  }
  return eventOf(message)?.status ? [listMessages, getMessage, getOverview] : [getOverview];
}
