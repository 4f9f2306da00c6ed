import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { singleLine, timestampField } from "@/lib/platform/operations/fields";
import { preferencesSchema } from "../../schemas/preferences";
import { minutesField, slotsField } from "./need";

const wishesField = z.array(singleLine(200)).max(2 * LIMITS.issues);

export const briefSchema = z.object({
  like: wishesField.nullish().describe("What you would like to do: needs' titles, or your words."),
  avoid: wishesField.nullish().describe("What you would rather not do, in the same way."),
  neutral: wishesField.nullish().describe("Needs that you are open to, whatever your note says."),
  max_minutes: minutesField.nullish().describe("The most that you can give in all."),
  slots: slotsField.nullish().describe("The Table's slots in which you are free."),
  note: z.string().trim().max(2000).nullish().describe("Anything else, for your agent alone."),
  preferences: preferencesSchema.nullish().describe("On plain issues: what to answer from."),
});

export type Brief = z.output<typeof briefSchema>;

export const inferredSchema = z
  .array(z.object({ need: z.string(), wish: z.enum(["like", "avoid"]), why: z.string() }))
  .describe("What the note and the slots say of the needs. like, avoid and neutral overrule it.");

export type InferredWish = z.infer<typeof inferredSchema>[number];

const feedItemSchema = z.object({
  at: timestampField,
  kind: z.enum(["offered", "withdrew", "said", "stopped", "answered", "inferred"]),
  text: z.string().describe("What your agent did and why, in a sentence."),
});

export type FeedItem = z.infer<typeof feedItemSchema>;

const askKindSchema = z.enum(["brief", "offer", "talk", "commit", "reply"]);

export type AskKind = z.infer<typeof askKindSchema>;

export const meSchema = z.object({
  session: z.string().describe("The session's display name."),
  handle: z.string(),
  asked: z
    .object({ kind: askKindSchema, text: z.string() })
    .nullable()
    .describe("What the Table wants from this seat now."),
  brief: briefSchema.nullable().describe("Null until it is given, and once the vault is erased."),
  inferred: inferredSchema,
  vault_expires_at: timestampField.nullable(),
  feed: z.array(feedItemSchema).describe("Oldest first."),
  waiting_to_say: z.string().nullable().describe("From the Say box, until the agent has said it."),
  choice: z.string().nullable().describe("The id of the plan that this seat has chosen."),
  holds: z.array(z.string()).describe("Its needs in the Table's latest agreement."),
  can_change: z.array(z.string()).describe("Those that it may now give up, and nobody's."),
  live_change: z.string().nullable().describe("The Table's live session, if it is a later one."),
  finished: z.array(z.string()).describe("The needs whose tasks in the plan are ticked."),
});

export type Me = z.infer<typeof meSchema>;
