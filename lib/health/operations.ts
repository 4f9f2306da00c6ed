import * as z from "zod";
import { defineOperation } from "@/lib/operations/define";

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
