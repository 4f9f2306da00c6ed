import * as z from "zod";
import { precedentSchema } from "@/lib/modules/graph/contract";
import { timestampField } from "@/lib/platform/operations/fields";
import { changeSchema, planSchema, stageSchema, tableSchema } from "../table/schemas/table";
import { lineSchema, talkSchema } from "../table/schemas/talk";
import { agendaFields, offerSchema } from "./offer";
import { consensusSchema } from "./outcome";
import { teamPriorSchema } from "./quality";
import { actionSchema, answerSchema } from "./reply";
import { positionSchema, roundResultSchema, stateSchema } from "./session";

const tickSchema = z.object({
  session: z.string().describe("The session's display name."),
  session_id: z.uuid(),
  topic: z.string(),
  participant_id: z.string(),
  round: z.int(),
  n_steps_total: z.int(),
  action: z.literal("respond"),
  allowed_actions: z.array(actionSchema),
  can_counter_offer: z.boolean(),
  current_offer: offerSchema,
  proposer_id: z.string().describe("Who tabled the offer: a seat, or CognitiveEngine."),
  next_proposer_id: z.string().describe("The seat that may counter, else CognitiveEngine."),
  ...agendaFields,
  your_last_action: actionSchema.nullable(),
  prior_round_outcome: z.enum(["first_round", ...roundResultSchema.options]),
  positions: z.array(positionSchema),
  last_round: z.array(answerSchema.omit({ confidence: true, replied_at: true })),
  silent_seats: z.array(z.string()).describe("Who let the last round run out."),
  deadline: timestampField.nullable(),
  plan_open_tasks: z.array(z.string()),
  talk: z.array(lineSchema).optional().describe("The lines said since the round before opened."),
  plans: z.array(planSchema).optional().describe("At a Table: accept one by its id, as plan."),
  choices: tableSchema.shape.choices.optional(),
  change: changeSchema.optional(),
  precedents: z
    .array(precedentSchema)
    .optional()
    .describe("Earlier decisions and failures that bear on this agenda."),
  team_prior: teamPriorSchema.optional().describe("Form your own view before you weigh it."),
  suggested_offer: offerSchema
    .optional()
    .describe("A counter, for if you refuse this offer. Needs the seat key."),
});

export type Tick = z.infer<typeof tickSchema>;

const waitingSchema = z.object({
  state: stateSchema,
  stage: stageSchema,
  to_offer: tableSchema
    .pick({ needs: true, offers: true, slots: true, change: true })
    .optional()
    .describe(
      "Present, and given at once, when a Table waits for this seat's offers and its ready.",
    ),
  waiting_for: z.array(z.string()).describe("Who is expected to join, or owes a reply."),
  session: z.string().nullable(),
  seated: z.boolean().describe("False if this handle has no seat, and so will get no tick."),
  deadline: timestampField.nullable(),
});

export type Waiting = z.infer<typeof waitingSchema>;

const talkTurnSchema = talkSchema.extend({
  topic: z.string(),
  positions: z.array(positionSchema),
  ...agendaFields,
  offers: tableSchema.shape.offers.optional().describe("At a Table. You may still change yours."),
});

export type TalkTurn = z.infer<typeof talkTurnSchema>;

export const awaitResultSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tick"), ...tickSchema.shape }),
  z.object({ type: z.literal("consensus"), ...consensusSchema.shape }),
  z.object({ type: z.literal("talk"), ...talkTurnSchema.shape }),
  z.object({ type: z.literal("waiting"), ...waitingSchema.shape }),
]);

export type AwaitResult = z.infer<typeof awaitResultSchema>;

/** A tick quotes the room's plan and memory, which are not a guest's to read. */
export const HIDDEN_FROM_GUESTS = "coordination_tick";
