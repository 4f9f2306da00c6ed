import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import { sessionSummarySchema } from "./schemas/session";
import { tableSchema } from "./table/schemas/table";
import { talkSchema } from "./table/schemas/talk";

export const sessionChanged = defineEvent("session_changed", {
  room_name: z.string(),
  session_id: z.uuid(),
  state: sessionSummarySchema.shape.state,
});

export const tableChanged = defineEvent("room.table", {
  room_name: z.string(),
  ...tableSchema.shape,
});

export const talkChanged = defineEvent("room.talk", { room_name: z.string(), ...talkSchema.shape });
