import * as z from "zod";
import { graphChanged } from "@/lib/modules/graph/contract";
import { inboxChanged, wakingHeld } from "@/lib/modules/inbox/contract";
import { modelUsed } from "@/lib/modules/llm/contract";
import {
  historyPurged,
  indexProgress,
  memoryChanged,
  memoryOverwritten,
  memorySuperseded,
} from "@/lib/modules/memory/contract";
import { messageSchema } from "@/lib/modules/messages/contract";
import { allianceChanged, anchorChanged } from "@/lib/modules/node/contract";
import { planChanged, tasksOutdated } from "@/lib/modules/plan/contract";
import {
  conflictCleared,
  conflictFound,
  presenceChanged,
  projectChanged,
} from "@/lib/modules/presence/contract";
import { roomCreated, roomDeleted } from "@/lib/modules/rooms/contract";
import { sessionChanged, tableChanged, talkChanged } from "@/lib/modules/sessions/contract";
import { defineEvent, logTrimmed } from "@/lib/platform/events";
import { idleChanged } from "@/lib/modules/waking/contract";

export const configApplied = defineEvent("config_applied", {});

/** Every stream item that is not a message. */
const changeItemSchema = z.discriminatedUnion("type", [
  configApplied.schema,
  logTrimmed.schema,
  roomCreated.schema,
  roomDeleted.schema,
  modelUsed.schema,
  memoryChanged.schema,
  memoryOverwritten.schema,
  memorySuperseded.schema,
  historyPurged.schema,
  indexProgress.schema,
  graphChanged.schema,
  planChanged.schema,
  tasksOutdated.schema,
  presenceChanged.schema,
  idleChanged.schema,
  wakingHeld.schema,
  projectChanged.schema,
  conflictFound.schema,
  conflictCleared.schema,
  sessionChanged.schema,
  tableChanged.schema,
  talkChanged.schema,
  inboxChanged.schema,
  allianceChanged.schema,
  anchorChanged.schema,
]);

export type ChangeItem = z.infer<typeof changeItemSchema>;

export const streamItemSchema = z.union([messageSchema, changeItemSchema]);

export type StreamItem = z.infer<typeof streamItemSchema>;
