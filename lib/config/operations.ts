import * as z from "zod";
import { defineOperation } from "@/lib/operations/define";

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
