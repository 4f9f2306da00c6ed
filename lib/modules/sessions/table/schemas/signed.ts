import * as z from "zod";
import { timestampField, withinBytes } from "@/lib/platform/operations/fields";
import { intentSchema, lineTextField } from "./talk";

const MAX_PAYLOAD_BYTES = 4096;

/** Nothing here trims or drops a field, because the signature covers what was sent. */
const nameField = z.string().min(1).max(300);

const payloadSchema = z.looseObject({
  text: lineTextField,
  intent: intentSchema,
  to: nameField.nullish().describe("room, or a seat."),
  re: nameField.nullish(),
});

export type Payload = z.infer<typeof payloadSchema>;

export const sayEnvelopeSchema = z.object({
  event_id: nameField.describe("Your own, unique. Sending one again gets the first answer."),
  type: z.literal("coalition.say"),
  session: nameField.describe("The session's display name or id."),
  sender: nameField.describe("The seat's handle."),
  payload: withinBytes(payloadSchema, MAX_PAYLOAD_BYTES),
  signature: z
    .string()
    .max(1000)
    .describe("A detached JWS (EdDSA) over the RFC 8785 form of the other five fields."),
});

export type SayEnvelope = z.infer<typeof sayEnvelopeSchema>;

export const chainedLineSchema = sayEnvelopeSchema.extend({
  seq: z.int(),
  ts: timestampField,
  prev_hash: z.string().describe("SHA-256, in hex, of the line before in its RFC 8785 form."),
});

export type ChainedLine = z.infer<typeof chainedLineSchema>;

const keyField = z.string().describe("An Ed25519 public key: 32 bytes in base64url.");

export const receiptSchema = z.object({
  type: z.literal("coalition.receipt"),
  session: z.string(),
  session_id: z.string(),
  count: z.int().describe("How many lines were said."),
  head: z.string().describe("The hash of the last."),
  keys: z.array(z.object({ seat: z.string(), public_key: keyField })),
  host_key: keyField,
  signature: z.string().describe("The host's detached JWS over the other fields."),
});

export type Receipt = z.infer<typeof receiptSchema>;

export const publicKeyField = z
  .union([
    z.string().max(500),
    z.object({ kty: z.literal("OKP"), crv: z.literal("Ed25519"), x: z.string().max(100) }),
  ])
  .describe("To sign your own lines: an Ed25519 key as base64url, hex, PEM or a JWK.");
