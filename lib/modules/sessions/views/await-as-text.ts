import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { describePrecedent } from "@/lib/modules/graph/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import { oneLine } from "@/lib/platform/text/one-line";
import { describePrior, describeQuality } from "../quality/verdict";
import type { OfferView } from "../schemas/offer";
import type { Consensus } from "../schemas/outcome";
import type { Action } from "../schemas/reply";
import type { AwaitResult, TalkTurn, Tick, Waiting } from "../schemas/tick";
import { describeLine, describeNeeds, describeOffer, describePlans } from "../table/views/as-text";
import { describeOptions } from "./options-as-text";

type Block = string | false | null | undefined;

export const OUTCOME_STANDS =
  "Awaiting again gives this outcome at once, until you are in another session.";

export const AMENDED =
  "Every seat accepted this offer, but its tasks or descriptions changed meanwhile. Read them and answer again.";

const MEANING: Record<Action, string> = {
  accept: "agree to the offer as it stands",
  reject: "refuse it; the mediator learns from that",
  counter_offer: "refuse it and table your own next round, naming only what you would change",
  walk_away: "end the session for everyone, with no agreement",
};

/** The prompt, followed by the routes that answer it. */
export function awaitAsRestText(result: AwaitResult): string {
  return join([awaitAsText(result).trimEnd(), routesFor(result)]);
}

function routesFor(result: AwaitResult): string | undefined {
  const room = `/api/rooms/${roomNameOf(result.session ?? "")}`;
  switch (result.type) {
    case "tick":
      return result.plans
        ? `To choose: POST ${room}/table/commit {handle, plan}. To walk away: POST ${room}/negotiation/reply {handle, action: "walk_away"}.`
        : `To reply: POST ${room}/negotiation/reply {handle, action, round}.`;
    case "talk":
      return `To speak: POST ${room}/table/say {handle, text, intent}. To pass: POST ${room}/table/pass {handle}.`;
    case "consensus":
      return `To wait for new work: GET ${room}/news?handle=…`;
    case "waiting":
      return (
        result.to_offer &&
        `To offer: POST ${room}/table/offers {handle, need, minutes, effort}. When ready: POST ${room}/table/ready {handle}.`
      );
  }
}

/** What a seat was waiting for, as a prompt for a language model. Each door adds how to answer. */
export function awaitAsText(result: AwaitResult): string {
  switch (result.type) {
    case "tick":
      return result.plans ? plansAsText(result) : tickAsText(result);
    case "talk":
      return talkAsText(result);
    case "consensus":
      return join([...outcomeBlocks(result), OUTCOME_STANDS]);
    case "waiting":
      return waitingAsText(result);
  }
}

/** For a seat that has just joined, from a door that names the command which answers. */
export function firstTurnAsText(result: AwaitResult): string {
  if (result.type !== "tick" || result.plans) return awaitAsText(result);
  const scale = "Confidence is that this offer is right, so it is low when you reject.";
  return join([...situationBlocks(result), ...guidanceBlocks(result), scale]);
}

/** For a seat that has just answered the round before: only what is new to it. */
export function followUpAsText(result: AwaitResult): string {
  if (result.type === "consensus") return join(outcomeBlocks(result));
  if (result.type !== "tick" || result.plans) return awaitAsText(result);
  const last_round = result.last_round.filter(({ handle }) => handle !== result.participant_id);
  return join([
    headingOf(result),
    ...offerBlocks(result),
    ...newsBlocks({ ...result, last_round }),
    adviceFor(result),
  ]);
}

function tickAsText(tick: Tick): string {
  return join([
    ...situationBlocks(tick),
    openTasks(tick.plan_open_tasks),
    ...guidanceBlocks(tick),
    section(
      `Reply for round ${tick.round} with one action`,
      tick.allowed_actions.map((action) => `${action}: ${MEANING[action]}`),
    ),
    "Add your confidence that this offer is right (0 to 1), reasoning and evidence. If you accept only to move on, name the seat that you yield to in deferred_to.",
  ]);
}

function situationBlocks(tick: Tick): Block[] {
  return [
    headingOf(tick),
    `You are ${tick.participant_id} in ${tick.session}. It ends in consensus only when every seat accepts the same offer in the same round. You need not concede.`,
    ...offerBlocks(tick),
    section("Positions", tick.positions.map(describePosition)),
    ...newsBlocks(tick),
  ];
}

function guidanceBlocks(tick: Tick): Block[] {
  const { team_prior: prior } = tick;

  return [
    section("Precedents", (tick.precedents ?? []).map(describePrecedent)),
    prior &&
      section("Team prior", [
        describePrior(prior),
        "Form your own view first, and only then weigh this.",
      ]),
    adviceFor(tick),
  ];
}

function headingOf({ round, n_steps_total, topic }: Tick): string {
  return `# Round ${round} of ${n_steps_total}: ${topic}`;
}

function offerBlocks(tick: Tick): Block[] {
  const offer = new Map(Object.entries(tick.current_offer));

  return [
    tick.prior_round_outcome === "amended" && AMENDED,
    section(
      `Offer from ${tick.proposer_id}${tick.proposer_id === MEDIATOR_HANDLE ? ", the mediator" : ""}`,
      tick.issues.map((issue) => `${issue}=${offer.get(issue)}`),
    ),
    [
      tick.fixed_agenda ? "## Options" : "## Options so far (a counter-offer may add more)",
      ...describeOptions(tick),
    ].join("\n"),
    tick.tasks && "The tasks of the chosen options go into the plan, so accepting agrees to them.",
  ];
}

function newsBlocks(tick: Tick): Block[] {
  return [
    section("Last round", [
      ...tick.last_round.map(describeAnswer),
      ...tick.silent_seats.map((handle) => `${handle}: did not answer`),
    ]),
    section("Talk", (tick.talk ?? []).map(describeLine)),
  ];
}

function adviceFor({ suggested_offer: suggestion }: Tick): Block {
  const heading = "Only if you refuse this offer, a counter that could pass (shown only to you)";
  return suggestion && section(heading, [pairs(suggestion)]);
}

function plansAsText({
  topic,
  participant_id,
  session,
  talk = [],
  plans = [],
  choices = [],
  change,
  plan_open_tasks,
}: Tick): string {
  return join([
    `# Choose a plan: ${topic}`,
    `You are ${participant_id} in ${session}. It ends when every seat has chosen the same plan, and you may switch until then.`,
    change && oneLine(change.summary),
    section("Talk", talk.map(describeLine)),
    section("Plans", describePlans(plans, choices)),
    openTasks(plan_open_tasks),
    "Commit to one plan by its id. Walking away instead ends the session for everyone.",
  ]);
}

function openTasks(tasks: readonly string[]): string {
  return section("Open tasks", tasks.length > 0 ? tasks : ["(none)"]);
}

function talkAsText(turn: TalkTurn): string {
  return join([
    `# Talk, round ${turn.round} of ${turn.rounds}: ${turn.topic}`,
    section("Positions", turn.positions.map(describePosition)),
    section("Offers", (turn.offers ?? []).map(describeOffer)),
    section("Thread", turn.thread.map(describeLine)),
    "Say one useful line (ask, answer, trade, caveat, agree or disagree), or pass. A line binds nobody. Then await again.",
  ]);
}

export function describePosition({ handle, intent, position }: Tick["positions"][number]): string {
  const stated = [intent, position && pairs(position)].filter(Boolean);
  return `${handle}: ${stated.join(" · ") || "stated nothing"}`;
}

function describeAnswer(answer: Tick["last_round"][number]): string {
  const parts = [
    answer.action,
    answer.deferred_to && `deferring to ${answer.deferred_to}`,
    answer.reasoning,
    answer.supporting_evidence && `for: ${answer.supporting_evidence.join("; ")}`,
    answer.against_evidence && `against: ${answer.against_evidence.join("; ")}`,
  ];
  return `${answer.handle}: ${parts.filter(Boolean).join(" · ")}`;
}

function outcomeBlocks(consensus: Consensus): Block[] {
  const { broken, metrics, plan_file: planFile } = consensus;

  return [
    `# ${broken ? "No agreement" : "Settled"} (${consensus.reason}): ${consensus.topic}`,
    oneLine(consensus.detail),
    consensus.plan,
    !broken && metrics && describeQuality(metrics),
    consensus.no_work ? "It adds no tasks." : planFile && `The tasks are in ${planFile}.`,
    section("Warnings", consensus.warnings ?? []),
  ];
}

function waitingAsText({
  session,
  stage,
  seated,
  to_offer,
  waiting_for: awaited,
}: Waiting): string {
  if (to_offer) {
    return join([
      `# Offers: ${session}`,
      to_offer.change && oneLine(to_offer.change.summary),
      section("Needs", describeNeeds(to_offer)),
      "Offer on each need that you could take, with your minutes and effort. Then say that you are ready, even if you offered nothing, and await again. The plans are made from the offers, which cannot change after that.",
    ]);
  }
  if (!seated) return join(["You have no seat in a live session here. Join one to get ticks."]);
  const names = awaited.length > 0 ? `, waiting for ${awaited.join(", ")}` : "";
  const wayOn =
    names && stage === "join"
      ? ' Once two are seated, "session start" goes on without the rest.'
      : "";
  return join([
    `Nothing for you yet: ${session} is at its ${stage} stage${names}. Await again.${wayOn}`,
  ]);
}

function pairs(offer: OfferView): string {
  return Object.entries(offer)
    .map(([issue, option]) => `${issue}=${option}`)
    .join("; ");
}

/** Each item stays on its line, so that one seat's text cannot pose as a heading to another. */
function section(heading: string, items: readonly string[]): string {
  if (items.length === 0) return "";
  return [`## ${heading}`, ...items.map((item) => `- ${oneLine(item)}`)].join("\n");
}

function join(blocks: readonly Block[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
