import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { channelField, handleField } from "@/lib/platform/operations/fields";
import { streamItemSchema } from "./events";

export const getConfig = defineOperation({
  name: "get_config",
  description: "Read the settings that the running server uses. Secrets are hidden.",
  method: "GET",
  path: "/api/config",
  input: z.object({}),
  output: z.object({
    data_dir: z.string(),
    settings: z.record(z.string(), z.union([z.string(), z.number()]).nullable()),
  }),
  access: "owner",
  mutates: false,
});

export const applyConfig = defineOperation({
  name: "apply_config",
  description: "Have the running server read its settings again.",
  method: "POST",
  path: "/api/config/apply",
  input: z.object({}),
  output: z.object({
    applied: z.array(z.string()).describe("Settings that changed and are now in force."),
    needs_restart: z.array(z.string()).describe("Settings that changed but are read at start."),
  }),
  access: "owner",
  mutates: "state",
});

export const getHealth = defineOperation({
  name: "get_health",
  description: "Say whether the Hall is up, which database it uses and whether search is ready.",
  method: "GET",
  path: "/api/health",
  input: z.object({}),
  output: z.object({
    status: z.literal("ok"),
    version: z.string(),
    pid: z
      .int()
      .optional()
      .describe(
        "For the owner: the server's process, which `mycelium down` checks before it stops one.",
      ),
    database: z.enum(["embedded", "postgres"]),
    in_use: z
      .object({ database: z.string(), model: z.string() })
      .optional()
      .describe(
        "For the owner: the database and the language model, and which setting chose each.",
      ),
    embeddings: z.enum(["ready", "loading", "unavailable"]),
    index_pending: z.int().describe("Memories that search by meaning cannot find yet."),
    download: z
      .object({ loaded: z.number(), total: z.number() })
      .optional()
      .describe("Bytes of the embedding model, while it downloads."),
    reason: z.string().optional().describe("For the owner: why embeddings are unavailable."),
  }),
  access: "open",
  mutates: false,
});

export const getOpenApi = defineOperation({
  name: "get_openapi",
  description: "Read this API's description, in OpenAPI 3.1.",
  method: "GET",
  path: "/api/openapi.json",
  input: z.object({}),
  output: z.looseObject({ openapi: z.string() }),
  access: "member",
  scope: "roomless",
  mutates: false,
});

const streamFields = {
  last_event_id: z
    .int()
    .min(0)
    .optional()
    .describe("Replay what follows this id. The Last-Event-ID header does the same, and wins."),
};

const stream = {
  method: "GET",
  output: streamItemSchema,
  access: "member",
  mutates: false,
  streams: true,
} as const;

export const streamRoom = defineOperation({
  ...stream,
  name: "stream_room",
  description: "Follow a room's messages and changes as server-sent events.",
  path: "/api/rooms/{room}/messages/stream",
  input: z.object({ room: channelField, ...streamFields }),
  access: "guest",
});

export const streamAgent = defineOperation({
  ...stream,
  name: "stream_agent",
  description: "Follow one agent's ticks and outcomes, in every room, as server-sent events.",
  path: "/api/agents/{handle}/stream",
  input: z.object({ handle: handleField, ...streamFields }),
  actor: (input) => input.handle,
  scope: "filtered",
});

export const streamHall = defineOperation({
  ...stream,
  name: "stream_hall",
  description: "Follow every room, and presence, as server-sent events.",
  path: "/api/stream",
  input: z.object(streamFields),
  access: "guest",
  scope: "filtered",
});
