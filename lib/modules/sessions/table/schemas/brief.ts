import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { singleLine, timestampField } from "@/lib/platform/operations/fields";
import { preferencesSchema } from "../../schemas/preferences";
import { minutesField, slotsField } from "./need";

const wishesField = z.array(singleLine(200)).max(2 * LIMITS.issues);

export const briefSchema = z.object({
  like: wishesField.nullish().describe("What you would like to do: needs' titles, or your words."),
  avoid: wishesField.nullish().describe("What you would rather not do, in the same way."),
  max_minutes: minutesField.nullish().describe("The most that you can give in all."),
  slots: slotsField.nullish().describe("The Table's slots in which you are free."),
  note: z.string().trim().max(2000).nullish().describe("Anything else, for your agent alone."),
  preferences: preferencesSchema.nullish().describe("On plain issues: what to answer from."),
});

export type Brief = z.output<typeof briefSchema>;

const feedItemSchema = z.object({
  at: timestampField,
  kind: z.enum(["offered", "withdrew", "said", "stopped", "answered"]),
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
  vault_expires_at: timestampField.nullable(),
  feed: z.array(feedItemSchema).describe("Oldest first."),
  waiting_to_say: z.string().nullable().describe("From the Say box, until the agent has said it."),
  choice: z.string().nullable().describe("The id of the plan that this seat has chosen."),
  can_change: z.array(z.string()).describe("The needs that this seat may now give up."),
  finished: z.array(z.string()).describe("The needs whose tasks in the plan are ticked."),
});

export type Me = z.infer<typeof meSchema>;
