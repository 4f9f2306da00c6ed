import * as z from "zod";
import { defineOperation } from "@/lib/operations/define";
import { handleField } from "@/lib/operations/fields";
import { overviewSchema } from "./overview";

export const getOverview = defineOperation({
  name: "get_overview",
  description: "Read how every room stands, and what waits for a person.",
  method: "GET",
  path: "/api/overview",
  input: z.object({
    handle: handleField.optional().describe("The person, so that what is sent to them waits too."),
  }),
  output: overviewSchema,
  access: "member",
  scope: "filtered",
  mutates: false,
});
