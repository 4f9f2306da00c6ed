import { z } from "zod";

export const envelopeSchema = z.object({
  header: z.object({
    protocol: z.literal("SSTP"),
    subprotocol: z.string(),
    kind: z.string().describe("intent, exchange, commit or knowledge."),
    subkind: z.string().nullish(),
    participants: z.object({ actors: z.array(z.object({ id: z.string(), role: z.string() })) }),
    message: z.object({
      id: z.string(),
      parents: z.array(z.string()),
      episode: z.string().describe("urn:ioc:mycelium:episode:{room}:{short_id}"),
    }),
    context: z.object({ topic: z.string() }).nullish(),
  }),
  payload: z.object({ type: z.string(), data: z.record(z.string(), z.unknown()) }),
});

export type Envelope = z.infer<typeof envelopeSchema>;
