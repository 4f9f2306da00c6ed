import * as z from "zod";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { otherHandleField, singleLine } from "@/lib/platform/operations/fields";

const episodeField = singleLine(300).describe("urn:ioc:mycelium:episode:{room}:{short_id}");

const payloadSchema = z.object({ type: z.string(), data: z.record(z.string(), z.unknown()) });

export const envelopeSchema = z.object({
  header: z.object({
    protocol: z.literal("SSTP"),
    subprotocol: z.literal("mycelium"),
    kind: z.enum(["intent", "exchange", "commit", "knowledge"]),
    subkind: z.string().optional(),
    participants: z.object({ actors: z.array(z.object({ id: z.string(), role: z.string() })) }),
    message: z.object({ id: z.string(), parents: z.array(z.string()), episode: episodeField }),
    context: z.object({ topic: z.string() }),
  }),
  payload: payloadSchema,
});

export type Envelope = z.infer<typeof envelopeSchema>;

/** Asks only for what routing needs. */
export const postedEnvelopeSchema = z.object({
  header: z.object({
    protocol: z.literal("SSTP"),
    kind: z.enum(["exchange", "knowledge"]).describe("Only the mediator opens and commits."),
    participants: z
      .object({ actors: z.array(z.object({ id: otherHandleField, role: z.string().nullish() })) })
      .nullish(),
    message: z.object({
      id: singleLine(300).nullish(),
      parents: z.array(singleLine(300)).max(100).nullish(),
      episode: episodeField,
    }),
    context: z.object({ topic: z.string().max(10_000).nullish() }).nullish(),
  }),
  payload: payloadSchema.partial({ type: true }),
});

export type PostedEnvelope = z.infer<typeof postedEnvelopeSchema>;

/** The actor whose role is `sender`, else the first that is not the mediator. */
export function senderOf({ header }: PostedEnvelope): string | undefined {
  const actors = header.participants?.actors ?? [];
  const sender = actors.find((actor) => actor.role === "sender");
  return (sender ?? actors.find((actor) => actor.id !== MEDIATOR_HANDLE))?.id;
}
