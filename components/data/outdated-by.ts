import type { Change } from "@/lib/bus/log-entry";
import { getHealth } from "@/lib/health/operations";
import { browseMemories, getMemory, listMemories } from "@/lib/memory/operations";
import { eventOf, type Message } from "@/lib/messages/message";
import { listMessages, type StreamItem } from "@/lib/messages/operations";
import { getSession, listSessions } from "@/lib/negotiation/operations";
import type { Operation } from "@/lib/operations/define";
import { getOverview } from "@/lib/overview/operations";
import { getPlan } from "@/lib/plan/operations";
import { listPresences } from "@/lib/presence/operations";
import { searchMemories } from "@/lib/search/operations";
import type { OperationKey } from "./operation-query";

export type Outdated = (key: OperationKey) => boolean;

const MEMORY = [getMemory, listMemories, browseMemories, searchMemories, getHealth];
const SESSIONS = [listSessions, getSession];

const BY_CHANGE: Record<Change["type"], readonly Operation[] | "all"> = {
  room_created: "all",
  room_deleted: "all",
  memory_changed: [...MEMORY, getOverview],
  index_progress: MEMORY,
  plan_changed: [getPlan, getOverview],
  session_changed: [...SESSIONS, getOverview],
  presence_changed: [listPresences],
};

export function isMessage(item: StreamItem): item is Message {
  return "message_type" in item;
}

/** A session's display name starts with its room's name, which cannot hold a colon. */
export function roomOf(channel: string): string {
  return channel.replace(/:.*/, "");
}

export function outdatedBy(item: StreamItem): Outdated {
  const operations = isMessage(item) ? readersOf(item) : (BY_CHANGE[item.type] ?? "all");
  const room = item.room_name && roomOf(item.room_name);
  return ([name, input]) => {
    const asked = input.room ?? input.parent_room;
    if (room && asked && String(asked).normalize() !== room.normalize()) return false;
    return operations === "all" || operations.some((operation) => operation.name === name);
  };
}

/** The activity is not among them: it takes messages straight from the stream. */
function readersOf(message: Message): readonly Operation[] {
  if (message.room_name !== roomOf(message.room_name)) return [...SESSIONS, getOverview];
  return eventOf(message)?.status ? [listMessages, getOverview] : [getOverview];
}
