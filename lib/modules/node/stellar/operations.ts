import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { roomField, singleLine } from "@/lib/platform/operations/fields";
import { accountField, anchorSchema, hashField, verificationSchema } from "./anchor";

const oneEpisode = z.object({
  room: roomField,
  session: singleLine(300).describe("The session's short id, id or display name."),
});

export const getStellar = defineOperation({
  name: "get_stellar",
  description: "Say whether anchoring is on, and on which network. It contacts no network.",
  method: "GET",
  path: "/api/stellar",
  input: z.object({}),
  output: z.object({ enabled: z.boolean(), network: z.string().nullable() }),
  access: "member",
  scope: "roomless",
  mutates: false,
});

export const lookupAccount = defineOperation({
  name: "lookup_account",
  description: "Read a Stellar account's balances.",
  method: "GET",
  path: "/api/stellar/account",
  input: z.object({ account: accountField.optional().describe("The Hall's own, unless given.") }),
  output: z.object({
    account: z.string(),
    network: z.string(),
    sequence: z.string(),
    balances: z.array(z.object({ asset: z.string(), balance: z.string() })),
  }),
  access: "member",
  scope: "roomless",
  mutates: false,
});

export const getAnchor = defineOperation({
  name: "get_anchor",
  description: "Read the Hall's own note of an episode's latest anchor. It contacts no network.",
  method: "GET",
  path: "/api/rooms/{room}/episodes/{session}/anchor",
  input: oneEpisode,
  output: z.object({ anchor: anchorSchema.nullable() }),
  access: "member",
  mutates: false,
});

export const anchorDecision = defineOperation({
  name: "anchor_decision",
  description:
    "Put the SHA-256 of a finished session's episode on the Stellar ledger, for a fee. A repeat sends no second transaction.",
  method: "POST",
  path: "/api/rooms/{room}/episodes/{session}/anchor",
  input: oneEpisode.extend({
    again: z
      .boolean()
      .default(false)
      .describe("Replace an anchor that no longer verifies, with one of today's date."),
  }),
  output: anchorSchema,
  access: "owner",
  mutates: "state",
});

export const verifyAnchor = defineOperation({
  name: "verify_anchor",
  description: "Check an episode's file against the Stellar ledger.",
  method: "GET",
  path: "/api/rooms/{room}/episodes/{session}/anchor/verification",
  input: oneEpisode.extend({
    transaction: hashField.optional().describe("That of its latest anchor, unless given."),
    account: accountField.optional().describe("Who must have sent it; the Hall, unless given."),
    sha256: hashField.optional().describe("Of a copy to check in place of the Hall's file."),
  }),
  output: verificationSchema,
  access: "member",
  mutates: false,
});
