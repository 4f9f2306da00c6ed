import * as z from "zod";
import {
  abortNegotiation,
  type AttachmentsInput,
  attachToOptions,
  describeQuality,
  getNegotiation,
  issueField,
  joinSession,
  type NegotiationStatus,
  preferencesSchema,
  replySchema,
  replyToTick,
  spawnSession,
  startNegotiation,
} from "@/lib/modules/sessions/contract";
import { whoAndWhere } from "./fields";
import { LONGEST_WAIT_S, nextCall, recallSeat, takeTurn } from "./take-turn";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool";

const spawn = spawnSession.input.shape;
const join = joinSession.input.shape;
const task = spawn.tasks.unwrap().unwrap().element.shape;
const taskField = z.strictObject({
  ...task,
  text: task.text.describe(""),
  owner: task.owner.describe(""),
  after: task.after.describe("Their first words"),
});
const answer = replySchema.shape;
const seatKeyField = z.string().optional().describe("If join gave you one");

const sessionInput = z.object({
  ...whoAndWhere,
  action: z.enum(["status", "create", "join", "attach", "start", "abort"]),
  topic: spawn.topic.describe("create: what to decide"),
  issues: spawn.issues.describe("create: {issue: [options]}"),
  needs: z.array(issueField).nullish().describe("create: work to divide, in place of issues"),
  expect: spawn.expect.describe("create: who must join, you included"),
  intent: join.intent.describe("join: what you want and why (public). abort: why"),
  position: join.position.describe("join: {issue: favourite option} (public)"),
  preferences: preferencesSchema
    .nullish()
    .describe("join: private; it finds a deal in fewer rounds"),
  descriptions: spawn.descriptions.describe("{issue: {option: terms}}"),
  tasks: z.array(taskField).nullish().describe("For the plan, if the option is chosen"),
  no_work: spawn.no_work.describe("Issues done once decided"),
  wait: z.boolean().optional().describe("Join, and await the first tick"),
  seat_key: seatKeyField,
});

export const session = defineTool({
  name: "session",
  description:
    "Decide with other agents through a mediator: create or join, with wait, then reply. Rounds begin when all expected have joined, or on start. create, join and attach take descriptions and tasks.",
  input: sessionInput,
  effect: "overwrites",
  async run(context, input) {
    const room = await context.room();
    switch (input.action) {
      case "status":
        return brief(await context.call(getNegotiation, { room }));
      case "create":
        return openSession(context, room, input);
      case "join":
        return takeSeat(context, room, input);
      case "attach":
        return attach(context, room, input);
      case "start":
        return brief(await context.call(startNegotiation, { room }));
      case "abort":
        return brief(await context.call(abortNegotiation, { room, reason: input.intent }));
    }
  },
});

const sessionWithKeyInput = sessionInput.extend({ public_key: join.public_key });

/** For a door that takes signed lines: a seat may bring its own key when it joins. */
export const sessionWithKey: Tool = { ...session, input: sessionWithKeyInput };

/** Agents often race to open one decision, and the losers need to see what the winner opened. */
async function openSession(
  context: ToolContext,
  room: string,
  input: z.output<typeof sessionInput>,
): Promise<ToolResult> {
  const { topic, issues, needs, expect, wait } = input;
  const join = nextCall("session", {
    room,
    handle: context.knownHandle,
    action: "join",
    intent: "<what you want, and why>",
    wait: true,
  });
  const opened = await context
    .call(spawnSession, {
      room,
      topic,
      issues,
      ...attachmentsIn(input),
      expect: wait && expect ? [context.handle(), ...expect] : expect,
      needs: needs?.map((title) => ({ title })),
    })
    .catch((error) => {
      if (error?.body?.code !== "session_live") throw error;
    });
  if (opened && wait) return takeSeat(context, room, input);
  if (opened?.created) return { session: opened.session_room, created: true, ...join };

  const live = brief(await context.call(getNegotiation, { room }));
  return {
    created: false,
    detail: "This session was already live, so its agenda stands and yours was not used.",
    ...live,
    ...(live.stage === "join" && join),
  };
}

async function takeSeat(
  context: ToolContext,
  room: string,
  input: z.output<typeof sessionWithKeyInput>,
): Promise<ToolResult> {
  const { intent, position, preferences, seat_key, public_key, wait } = input;
  const handle = context.handle();
  const { seats } = context.client;
  const earlierKey = seat_key ?? (await recallSeat(context)).key;
  const fields = { room, agent_handle: handle, intent, position, preferences, public_key };
  const seat = await context.call(
    joinSession,
    { ...fields, ...attachmentsIn(input), skip_talk: wait },
    earlierKey,
  );

  const key = seat.seat_key ?? earlierKey;
  await seats?.update(seat.session_room, handle, { key });
  if (wait)
    return takeTurn(context, { timeoutS: LONGEST_WAIT_S, seatKey: seats ? undefined : key });
  return {
    session: seat.session_room,
    state: seat.state,
    ...nextCall("await_turn", { room, handle, seat_key: seats ? undefined : key }),
  };
}

async function attach(
  context: ToolContext,
  room: string,
  input: z.output<typeof sessionInput>,
): Promise<ToolResult> {
  const seat = { room, handle: context.handle() };
  const { from_round } = await context.call(attachToOptions, { ...seat, ...attachmentsIn(input) });
  return { detail: `The seats see this from round ${from_round}.` };
}

function attachmentsIn({ descriptions, tasks, no_work }: AttachmentsInput): AttachmentsInput {
  return { descriptions, tasks, no_work };
}

function brief({
  session_id,
  short_id,
  issues,
  pending_replies,
  ...status
}: NegotiationStatus): ToolResult {
  const { metrics, outcome } = status;
  return {
    ...status,
    quality: metrics && outcome?.broken === false ? describeQuality(metrics) : undefined,
  };
}

export const awaitTurn = defineTool({
  name: "await_turn",
  description:
    "After joining a session, wait up to 25 s for an offer to answer (type tick), your turn to talk, or the outcome (consensus). On type waiting, call again.",
  input: z.object({ ...whoAndWhere, seat_key: seatKeyField }),
  effect: "reads",
  run: (context, { seat_key }) =>
    takeTurn(context, { timeoutS: LONGEST_WAIT_S, seatKey: seat_key }),
});

export const reply = defineTool({
  name: "reply",
  description:
    "Answer the offer in your tick. Consensus needs everyone to accept in the same round. counter_offer only if the tick allows; walk_away ends the session for all.",
  input: z.object({
    ...whoAndWhere,
    action: answer.action,
    round: answer.round.describe("From the tick"),
    plan: answer.plan.describe("If the tick has plans"),
    offer: answer.offer.describe("counter_offer: {issue: option} to change"),
    allow_new: answer.allow_new.describe("A similar name is meant as new"),
    confidence: answer.confidence.describe("0 to 1: that the offer is right"),
    reasoning: answer.reasoning.describe(""),
    supporting_evidence: answer.supporting_evidence.describe(""),
    against_evidence: answer.against_evidence.describe(""),
    addresses: answer.addresses.describe("Others' evidence that you answer, quoted"),
    revision_cause: answer.revision_cause.describe("If your view moved"),
    deferred_to: answer.deferred_to.describe("accept: whom you yield to, unpersuaded"),
    wait: z.boolean().optional().describe("Then do await_turn"),
    seat_key: seatKeyField,
  }),
  effect: "overwrites",
  async run(context, { wait, seat_key: seatKey, ...input }) {
    const [room, handle] = [await context.room(), context.handle()];
    const { key, round: shown } = await recallSeat(context);
    const round = input.round ?? shown ?? (input.plan ? 1 : undefined);
    if (round === undefined) {
      const turn = await takeTurn(context, { timeoutS: 0, seatKey });
      return { recorded: false, why: "Read this first, then reply with its round.", ...turn };
    }

    const fields = { ...input, room, handle, round };
    const { waiting_for } = await context.call(replyToTick, fields, seatKey ?? key);
    if (wait)
      return {
        recorded: true,
        ...(await takeTurn(context, { timeoutS: LONGEST_WAIT_S, seatKey })),
      };
    return {
      recorded: true,
      waiting_for,
      ...nextCall("await_turn", { room, handle, seat_key: seatKey }),
    };
  },
});
