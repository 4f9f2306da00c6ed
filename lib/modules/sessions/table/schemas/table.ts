import * as z from "zod";
import { timestampField } from "@/lib/platform/operations/fields";
import { effortSchema } from "./need";

export const stageSchema = z.enum(["join", "brief", "offers", "talk", "commit", "rounds", "done"]);

export type Stage = z.infer<typeof stageSchema>;

const seatSchema = z.object({
  handle: z.string(),
  kind: z.string().describe("hosted, or the door that it joined by: mcp, webmcp, rest, cli…"),
  is_person: z.boolean().describe("Whether only its person's cookie can commit for it."),
  driven: z.boolean().describe("Whether the Hall's own agent offers and speaks for it."),
  ready: z.boolean().describe("Whether it is done with this stage, or with its brief."),
  dropped: z.boolean(),
  dropped_at: timestampField.optional(),
  joined_at: timestampField,
});

const needSchema = z.object({
  id: z.string().describe("The same as its title, as an issue is known by its name."),
  title: z.string(),
  detail: z.string().nullable(),
  time: z.string().optional().describe("When it is done."),
  open: z.boolean().describe("False for a need that a change left as it was."),
  owner: z.string().nullable().describe("Who has committed to it."),
  uncovered: z.boolean().describe("Whether nobody has offered on it."),
});

const needOfferSchema = z.object({
  seat: z.string(),
  need: z.string(),
  minutes: z.int(),
  guessed: z.boolean().optional().describe("The minutes are a hosted agent's, not its person's."),
  effort: effortSchema,
  at: timestampField,
});

export type NeedOffer = z.infer<typeof needOfferSchema>;

const countSchema = z.enum(["least_time", "most_even", "best_fit"]);

export type Count = z.infer<typeof countSchema>;

export const planSchema = z.object({
  id: z.string().describe("A, B or C."),
  label: z.string().describe("What it is best at, in words."),
  best_at: z.array(countSchema),
  gives_up: z.string().describe("Where another plan does better, in a sentence."),
  assignments: z.record(z.string(), z.string()).describe("{need: seat}"),
  uncovered: z.array(z.string()).describe("The needs that nobody offered on."),
  loads: z
    .array(z.object({ seat: z.string(), minutes: z.int(), needs: z.array(z.string()) }))
    .describe("In a change, finished work counts for no minutes."),
  total_minutes: z.int(),
  spread_minutes: z.int().describe("Between the busiest seat and the least busy."),
  strain: z.int().describe("1 for each need taken at medium effort, and 2 at high."),
});

export type Plan = z.infer<typeof planSchema>;

const choiceSchema = z.object({ seat: z.string(), plan: z.string(), at: timestampField });

export type Choice = z.infer<typeof choiceSchema>;

const momentSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("stage"), stage: stageSchema, at: timestampField }),
  z.object({ type: z.literal("offer"), ...needOfferSchema.shape }),
  z.object({ type: z.literal("withdraw"), seat: z.string(), need: z.string(), at: timestampField }),
  z.object({ type: z.literal("choice"), ...choiceSchema.shape }),
]);

export type Moment = z.infer<typeof momentSchema>;

export const changeSchema = z
  .object({
    session: z.string(),
    by: z.string(),
    needs: z.array(z.string()),
    reason: z.string().nullable(),
    summary: z.string().describe("All of this in a sentence."),
  })
  .describe("For a linked session: the one that it changes, who asked, and what reopened.");

export type ChangeView = z.infer<typeof changeSchema>;

export const tableSchema = z.object({
  session: z.string().describe("The session's display name."),
  session_id: z.uuid(),
  short_id: z.string(),
  topic: z.string().nullable(),
  kind: z.enum(["needs", "issues"]).describe("On issues, the rounds are in get_session."),
  stage: stageSchema,
  waiting_for: z.array(z.string()),
  deadline: timestampField.nullable(),
  created_at: timestampField,
  seats: z.array(seatSchema),
  needs: z.array(needSchema),
  offers: z.array(needOfferSchema),
  slots: z.array(z.string()).describe("The times to choose from."),
  shared_slots: z.array(z.string()).describe("Those that everyone shares, once offers close."),
  plans: z.array(planSchema),
  choices: z.array(choiceSchema).describe("Who has chosen which plan."),
  agreed_plan: z.string().nullable(),
  change: changeSchema.nullable(),
  next_session: z.string().nullable().describe("The linked session that a change has started."),
  closed: z.boolean().describe("Whether the host has closed it and erased the vaults."),
  history: z
    .array(momentSchema)
    .describe("Oldest first. With the seats' and the lines' times, it replays a Table of needs."),
});

export type TableView = z.infer<typeof tableSchema>;
