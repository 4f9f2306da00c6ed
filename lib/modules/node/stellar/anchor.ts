import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import { timestampField } from "@/lib/platform/operations/fields";

export const accountField = z
  .string()
  .regex(/^G[A-Z2-7]{55}$/, "must be a Stellar account: G and 55 more letters and digits")
  .describe("A Stellar account, starting with G.");

export const hashField = z.string().regex(/^[\da-f]{64}$/i, "must be 64 hexadecimal digits");

export const anchorSchema = z.object({
  state: z
    .enum(["pending", "anchored"])
    .describe("Pending: signed and stored, but not yet seen in a ledger."),
  transaction: z.string(),
  sha256: z.string().describe("Of the episode, when the transaction was signed."),
  account: z.string(),
  network: z.string(),
  envelope: z.string().describe("The signed transaction, as base64 XDR."),
  ledger: z.int().nullable(),
  anchored_at: timestampField.nullable(),
  replaces: z.string().nullable().describe("The transaction of an earlier anchor of the episode."),
});

export type AnchorView = z.infer<typeof anchorSchema>;

export const verificationSchema = z.object({
  verified: z.boolean(),
  reason: z.enum([
    "verified",
    "not_anchored",
    "pending",
    "not_on_ledger",
    "too_old",
    "transaction_failed",
    "wrong_account",
    "not_an_anchor",
    "file_missing",
    "file_changed",
  ]),
  detail: z.string(),
  network: z.string(),
  sha256: z.string().nullable().describe("Of the episode as it is now."),
  transaction: z.string().nullable(),
  on_ledger: z
    .object({
      sha256: z.string().nullable(),
      account: z.string(),
      ledger: z.int(),
      anchored_at: timestampField,
    })
    .nullable()
    .describe("What the ledger says of the transaction."),
});

export type Verification = z.infer<typeof verificationSchema>;

export const anchorChanged = defineEvent("anchor_changed", {
  room_name: z.string(),
  short_id: z.string(),
});
