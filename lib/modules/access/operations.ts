import * as z from "zod";
import { roomNameSchema } from "@/lib/modules/rooms/contract";
import { defineOperation } from "@/lib/platform/operations/define";
import { otherHandleField, singleLine, timestampField } from "@/lib/platform/operations/fields";

const roomsSchema = z.array(z.string()).nullable().describe("Null for every room.");

const tokenSchema = z.object({
  id: z.uuid(),
  handle: z.string(),
  rooms: roomsSchema,
  created_at: timestampField,
  last_used_at: timestampField.nullable(),
});

export type TokenView = z.infer<typeof tokenSchema>;

export const createToken = defineOperation({
  name: "create_token",
  description: "Issue a token that can act only as one handle, in some rooms or in all.",
  method: "POST",
  path: "/api/tokens",
  input: z.strictObject({
    handle: otherHandleField,
    rooms: z
      .array(roomNameSchema)
      .min(1, "must name a room; leave it out for every room")
      .max(100)
      .nullish()
      .describe("The rooms that it reaches; without it, all."),
  }),
  output: tokenSchema.extend({ token: z.string().describe("Given once. Only its hash is kept.") }),
  status: 201,
  access: "owner",
  mutates: "state",
});

export const listTokens = defineOperation({
  name: "list_tokens",
  description: "List the members' tokens that have not been revoked, oldest first.",
  method: "GET",
  path: "/api/tokens",
  input: z.object({}),
  output: z.array(tokenSchema),
  access: "owner",
  mutates: false,
});

export const revokeToken = defineOperation({
  name: "revoke_token",
  description: "Revoke a token. Its calls, streams and logins end at once, on every server.",
  method: "DELETE",
  path: "/api/tokens/{id}",
  input: z.object({ id: singleLine(64).describe("The token's id.") }),
  output: z.void(),
  access: "owner",
  mutates: "state",
});

const loginSchema = z.object({
  needs_token: z.boolean().describe("If not, every caller is the owner."),
  role: z.enum(["owner", "member", "guest", "stranger"]),
  handle: z.string().nullable().describe("A member's."),
  rooms: roomsSchema,
  seats: z
    .array(z.object({ handle: z.string(), room: z.string(), short_id: z.string() }))
    .describe("The sessions that a guest's or a member's seat cookies reach, newest first."),
});

export type LoginView = z.infer<typeof loginSchema>;

export const getLogin = defineOperation({
  name: "get_login",
  description: "Learn who the Hall takes you for, and what you can reach.",
  method: "GET",
  path: "/api/login",
  input: z.object({}),
  output: loginSchema,
  access: "open",
  mutates: false,
});

export const signIn = defineOperation({
  name: "sign_in",
  description: "Exchange a token for a browser's cookie, which lasts 30 days.",
  method: "POST",
  path: "/api/login",
  input: z.object({ token: singleLine(1000) }),
  output: loginSchema,
  access: "open",
  mutates: "state",
});

export const signOut = defineOperation({
  name: "sign_out",
  description: "End this browser's login. The token stays good.",
  method: "DELETE",
  path: "/api/login",
  input: z.object({}),
  output: z.void(),
  access: "open",
  mutates: "state",
});
