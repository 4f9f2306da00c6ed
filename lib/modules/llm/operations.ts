import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import { defineOperation } from "@/lib/platform/operations/define";
import { roomField } from "@/lib/platform/operations/fields";

export const modelStageSchema = z.enum(["agenda", "plan", "extraction", "talk"]);

/** What a model is being used for. Tokens are counted by it. */
export type ModelStage = z.infer<typeof modelStageSchema>;

export const sourceSchema = z.enum(["model", "rules"]);

/** What a result came from. */
export type Source = z.infer<typeof sourceSchema>;

const stageUsageSchema = z.object({
  stage: modelStageSchema,
  calls: z.int(),
  fallbacks: z.int().describe("Calls that gave nothing usable, so that the rules were used."),
  input_tokens: z.int(),
  output_tokens: z.int(),
});

export type StageUsage = z.infer<typeof stageUsageSchema>;

export const getModelUsage = defineOperation({
  name: "get_model_usage",
  description: "Count the tokens that a room has spent on the language model, by stage.",
  method: "GET",
  path: "/api/rooms/{room}/model-usage",
  input: z.object({ room: roomField }),
  output: z.object({
    model: z.string().nullable().describe("Null when no model is set."),
    stages: z.array(stageUsageSchema).describe("Since the room was made."),
    spent_today: z.int().describe("By all rooms, since midnight UTC."),
    daily_tokens: z.int(),
  }),
  access: "member",
  mutates: false,
});

export const probeModel = defineOperation({
  name: "probe_model",
  description: "Ask the language model for one word, and say whether it answered.",
  method: "POST",
  path: "/api/model/probe",
  input: z.object({}),
  output: z.object({
    status: z.enum(["unset", "ok", "failed"]),
    model: z.string().nullable(),
    detail: z.string(),
    spent_today: z.int(),
    daily_tokens: z.int(),
  }),
  access: "owner",
  mutates: false,
});

export const modelUsed = defineEvent("model_used", {
  room_name: z.string(),
  stage: modelStageSchema,
});
