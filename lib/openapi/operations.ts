import * as z from "zod";
import { defineOperation } from "@/lib/operations/define";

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
