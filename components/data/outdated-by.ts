import type { Change } from "@/lib/bus/log-entry";
import { getGraph, queryGraph } from "@/lib/graph/operations";
import { getHealth } from "@/lib/health/operations";
import { browseMemories, getMemory, listMemories } from "@/lib/memory/operations";
import { eventOf, type Message } from "@/lib/messages/message";
import { listMessages, type StreamItem } from "@/lib/messages/operations";
import { getModelUsage } from "@/lib/model/operations";
import { getSession, listSessionMessages, listSessions } from "@/lib/negotiation/operations";
import { getAllianceCode, listAlliances, unlockPrompt } from "@/lib/node/alliances/operations";
import { listNodes } from "@/lib/node/pool/operations";
import { getAnchor, getStellar } from "@/lib/node/stellar/operations";
import type { Operation } from "@/lib/operations/define";
import { getOverview } from "@/lib/overview/operations";
import { getPlan, listPlanChanges } from "@/lib/plan/operations";
import { listPresences } from "@/lib/presence/operations";
import { roomNameOf } from "@/lib/rooms/display-name";
import { searchMemories } from "@/lib/search/operations";
import { getInvite, getMe, getOwnSeat, getTable, getTalk } from "@/lib/table/operations";
import type { OperationKey } from "./operation-query";

export type Outdated = (key: OperationKey) => boolean;

const MEMORY = [getMemory, listMemories, browseMemories, searchMemories, getHealth];
const SESSIONS = [listSessions, getSession, getTable, getOwnSeat, getMe, getInvite];

const BY_CHANGE: Record<Change["type"], readonly Operation[] | "all"> = {
  room_created: "all",
  room_deleted: "all",
  memory_changed: [...MEMORY, getOverview],
  index_progress: MEMORY,
  plan_changed: [getPlan, listPlanChanges, getMe, getOverview],
  session_changed: [...SESSIONS, getOverview],
  "room.table": SESSIONS,
  "room.talk": [getTalk, getMe],
  presence_changed: [listPresences],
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
  const room = item.room_name && roomNameOf(item.room_name);
  return ([name, input]) => {
    const asked = input.room ?? input.parent_room;
    if (room && asked && roomNameOf(String(asked)).normalize() !== room.normalize()) return false;
    return operations === "all" || operations.some((operation) => operation.name === name);
  };
}

/** The activity is not among them: it takes messages straight from the stream. */
function readersOf(message: Message): readonly Operation[] {
  if (message.room_name !== roomNameOf(message.room_name)) {
    return message.message_type === "broadcast"
      ? [listSessionMessages, getOverview]
      : [...SESSIONS, getOverview];
  }
  return eventOf(message)?.status ? [listMessages, getOverview] : [getOverview];
}
