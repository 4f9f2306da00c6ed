import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { pageFields, timestampField } from "@/lib/platform/operations/fields";
import { allianceField, codeField } from "../alliances/alliance";
import { accountField } from "../stellar/anchor";
import { manifestSchema } from "./manifest";

const capabilitySchema = z.object({ name: z.string(), description: z.string().nullable() });

export type Capability = z.infer<typeof capabilitySchema>;

const nodeSchema = z.object({
  id: z.uuid(),
  alliance: z.string(),
  app: z.string(),
  purpose: z.string().nullable(),
  origin: z.string().describe("As the node states it. The Hall never calls it."),
  public_key: z.string(),
  capabilities: z.array(capabilitySchema),
  created_at: timestampField,
  updated_at: timestampField,
});

export type NodeView = z.infer<typeof nodeSchema>;

export const poolQueryField = z
  .string()
  .max(200, "must be at most 200 characters")
  .optional()
  .describe("Words that a node's name, purpose, origin or tools must all hold.");

export const registerNode = defineOperation({
  name: "register_node",
  description:
    "Put a node in an alliance's pool, or update it. The key that first registers an origin keeps it.",
  method: "POST",
  path: "/api/alliances/{alliance}/nodes",
  input: z.object({
    alliance: allianceField,
    code: codeField,
    manifest: manifestSchema,
    public_key: accountField,
    signature: z
      .string()
      .regex(/^[A-Za-z\d+/]{86}(==)?$/, "must be the 64 bytes of a signature, in base64")
      .describe("SEP-53, over the manifest's RFC 8785 form."),
  }),
  output: nodeSchema,
  status: 201,
  access: "open",
  mutates: "state",
});

export const listNodes = defineOperation({
  name: "list_nodes",
  description: "List or search an alliance's pool, newest node first.",
  method: "GET",
  path: "/api/alliances/{alliance}/nodes",
  input: z.object({ alliance: allianceField, query: poolQueryField, ...pageFields(50, 100) }),
  output: z.object({ nodes: z.array(nodeSchema), total: z.int() }),
  access: "open",
  mutates: false,
});

export const removeNode = defineOperation({
  name: "remove_node",
  description: "Take a node out of a pool, which frees its origin for any key.",
  method: "DELETE",
  path: "/api/alliances/{alliance}/nodes/{node}",
  input: z.object({
    alliance: allianceField,
    node: z.guid("must be a node's id, as the pool lists it"),
  }),
  output: z.void(),
  access: "owner",
  mutates: "state",
});
