import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { allianceField, allianceSchema, codeField, newAllianceSchema } from "./alliance";

const oneAlliance = z.object({ alliance: allianceField });
const codeSchema = z.object({ code: z.string() });

export const listAlliances = defineOperation({
  name: "list_alliances",
  description: "List the alliances: the pools of apps that a builder can join.",
  method: "GET",
  path: "/api/alliances",
  input: z.object({}),
  output: z.object({ protocol: z.string(), alliances: z.array(allianceSchema) }),
  access: "open",
  mutates: false,
});

export const unlockPrompt = defineOperation({
  name: "unlock_prompt",
  description: "Trade an alliance's check-in code for its builder prompt. Wrong codes are limited.",
  method: "POST",
  path: "/api/alliances/{alliance}/unlock",
  input: oneAlliance.extend({ code: codeField }),
  output: z.object({
    unlocked: z.literal(true),
    alliance: z.string(),
    protocol: z.string(),
    prompt: z.string(),
  }),
  access: "open",
  mutates: false,
});

export const addAlliance = defineOperation({
  name: "add_alliance",
  description: "Add an alliance, with a random check-in code.",
  method: "POST",
  path: "/api/alliances",
  input: newAllianceSchema,
  output: allianceSchema.extend(codeSchema.shape),
  status: 201,
  access: "owner",
  mutates: "state",
});

export const removeAlliance = defineOperation({
  name: "remove_alliance",
  description: "Remove an alliance, and every node in its pool.",
  method: "DELETE",
  path: "/api/alliances/{alliance}",
  input: oneAlliance,
  output: z.void(),
  access: "owner",
  mutates: "state",
});

export const getAllianceCode = defineOperation({
  name: "get_alliance_code",
  description: "Read an alliance's check-in code.",
  method: "GET",
  path: "/api/alliances/{alliance}/code",
  input: oneAlliance,
  output: codeSchema,
  access: "owner",
  mutates: false,
});

export const rotateAllianceCode = defineOperation({
  name: "rotate_alliance_code",
  description: "Give an alliance a new check-in code. The old one stops working; the pool stays.",
  method: "POST",
  path: "/api/alliances/{alliance}/code",
  input: oneAlliance,
  output: codeSchema,
  access: "owner",
  mutates: "state",
});
