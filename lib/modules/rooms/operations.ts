import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import { defineOperation } from "@/lib/platform/operations/define";
import { roomField, timestampField } from "@/lib/platform/operations/fields";
import { roomNameSchema } from "./names";

export const roomSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  description: z.string().nullable(),
  created_at: timestampField,
});

export type RoomView = z.infer<typeof roomSchema>;

export const createRoom = defineOperation({
  name: "create_room",
  description: "Create a room: a folder of markdown memory, with a plan and messages.",
  method: "POST",
  path: "/api/rooms",
  input: z.object({
    name: roomNameSchema,
    description: z.string().trim().max(2000).nullish().describe("What the room is for."),
  }),
  output: roomSchema,
  status: 201,
  access: "member",
  roomOf: ({ name }) => name,
  mutates: "state",
});

export const listRooms = defineOperation({
  name: "list_rooms",
  description: "List the rooms, by name.",
  method: "GET",
  path: "/api/rooms",
  input: z.object({}),
  output: z.array(roomSchema),
  access: "member",
  scope: "filtered",
  mutates: false,
});

export const getRoom = defineOperation({
  name: "get_room",
  description: "Read one room.",
  method: "GET",
  path: "/api/rooms/{room}",
  input: z.object({ room: roomField }),
  output: roomSchema,
  access: "member",
  mutates: false,
});

export const deleteRoom = defineOperation({
  name: "delete_room",
  description:
    "Delete a room with its messages and sessions. Its folder moves to the trash and is not erased.",
  method: "DELETE",
  path: "/api/rooms/{room}",
  input: z.object({ room: roomField }),
  output: z.void(),
  access: "owner",
  mutates: "state",
});

export const roomCreated = defineEvent("room_created", { room_name: z.string() });
export const roomDeleted = defineEvent("room_deleted", { room_name: z.string() });
