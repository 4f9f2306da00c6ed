import { type Command, Option } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { commandFor } from "@/lib/modules/inbox/contract";
import {
  advanceTable,
  changeNeed,
  closeTable,
  commitToPlan,
  createInvite,
  describeLine,
  describeNeeds,
  describeOffer,
  describePlans,
  type Effort,
  effortSchema,
  getTable,
  getTalk,
  type Intent,
  intentSchema,
  markReady,
  offerOnNeed,
  ownOffers,
  passTurn,
  sayLine,
  type Stage,
  type Stop,
  type TableView,
  type TalkView,
} from "@/lib/modules/sessions/contract";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { toAmount } from "../input/flags";
import { findSeat } from "../negotiation/find-seat";

interface OfferFlags {
  readonly minutes?: number;
  readonly effort?: Effort;
  readonly withdraw?: boolean;
  readonly ready?: boolean;
}

const WHEN_AWAITED: Partial<Record<Stage, string>> = {
  join: "session join",
  brief: commandFor("offer"),
  offers: commandFor("offer"),
  talk: commandFor("talk"),
  commit: commandFor("commit"),
  rounds: commandFor("reply"),
};

export function addTo(program: Command): void {
  const table = program.command("table").description("divide work and talk, in a session");
  const add = (usage: string, description: string): Command =>
    table.command(usage).description(description);

  add("show", "show the needs, offers and plans").action(action(show));
  add("offer <need>", "offer to take a need; it binds nobody")
    .option("-m, --minutes <n>", "how long it would take you", toAmount)
    .addOption(
      new Option("-e, --effort <effort>", "how hard for you").choices(effortSchema.options),
    )
    .option("--withdraw", "take your offer back")
    .option("--ready", "this is your last offer")
    .action(action(offer));
  add("ready", "say that you have made your offers, or have none to make").action(action(ready));
  add("say <text>", "say one line of up to 280 characters")
    .addOption(
      new Option("-i, --intent <intent>", "else ask for a question, or answer").choices(
        intentSchema.options,
      ),
    )
    .option("--to <handle>", "the seat that it is for; everyone reads it")
    .option("--re <line>", "the number or id of the line that it answers")
    .action(action(say));
  add("pass", "let this round of talk go on without you").action(action(pass));
  add("talk", "show the thread").action(action(talk));
  add("commit <plan>", "choose a plan by its id, or switch to another").action(action(commit));
  add("change <need>", "give up a need that you committed to")
    .option("--reason <text>", "why, for the other seats")
    .action(action(change));
  add("invite", "print the link by which people take a seat").action(action(invite));
  add("advance", "as the host, move on to the next stage").action(action(advance));
  add("close", "as the host, close the Table and erase its vaults").action(action(close));
}

async function asSeat<Op extends Operation>(
  cli: Cli,
  operation: Op,
  fields: Omit<InputOf<Op>, "room" | "handle">,
): Promise<OutputOf<Op>> {
  const { channel, identity } = await findSeat(cli);
  const input = { ...fields, room: channel, handle: cli.handle } as unknown as InputOf<Op>;
  return cli.client.call(operation, input, { identity });
}

function showTable(cli: Cli, view: TableView, next?: string): void {
  const hasFailed = view.kind === "needs" && view.stage === "done" && !view.agreed_plan;
  const ending = hasFailed
    ? ["It ended with no plan agreed.", cli.next("negotiate status")]
    : [next && cli.next(next)];
  cli.show(view, [...describeTable(view), ...ending]);
}

async function show(cli: Cli): Promise<void> {
  const view = await cli.client.call(getTable, { room: cli.room });
  const isAwaited = view.waiting_for.includes(cli.handle);
  showTable(cli, view, isAwaited ? WHEN_AWAITED[view.stage] : undefined);
}

async function offer(
  cli: Cli,
  need: string,
  { ready: isLast, ...flags }: OfferFlags,
): Promise<void> {
  if (flags.minutes === undefined && !flags.withdraw) {
    throw new UsageError("Say how long it would take you with --minutes N, or add --withdraw.");
  }
  const { minutes, effort, withdraw } = flags;
  const view = await asSeat(cli, offerOnNeed, { need, minutes, effort, withdraw });
  if (isLast) return ready(cli);
  const own = ownOffers(view, cli.handle).map(describeOffer);
  cli.show(view, [
    own.length === 0 && "You have no offers.",
    ...own.map(oneLine),
    cli.next("table ready"),
  ]);
}

async function ready(cli: Cli): Promise<void> {
  showTable(cli, await asSeat(cli, markReady, { stage: "offers" }), "session await");
}

async function say(
  cli: Cli,
  text: string,
  flags: { intent?: Intent; to?: string; re?: string },
): Promise<void> {
  const intent = flags.intent ?? (text.trimEnd().endsWith("?") ? "ask" : "answer");
  const re = flags.re && (await findLineId(cli, flags.re));
  const line = await asSeat(cli, sayLine, { text, intent, to: flags.to, re });
  cli.show(line, `Said as line ${line.seq}, to ${line.to}.`);
}

async function findLineId(cli: Cli, given: string): Promise<string> {
  const { thread } = await cli.unnamedClient.call(getTalk, { room: cli.room });
  return thread.find((line) => String(line.seq) === given)?.id ?? given;
}

async function pass(cli: Cli): Promise<void> {
  cli.show(await asSeat(cli, passTurn, {}), ["Passed.", cli.next("session await")]);
}

async function talk(cli: Cli): Promise<void> {
  const view = await cli.client.call(getTalk, { room: cli.room });
  cli.show(view, describeTalk(view));
}

async function commit(cli: Cli, plan: string): Promise<void> {
  showTable(cli, await asSeat(cli, commitToPlan, { plan }), "session await");
}

async function change(cli: Cli, need: string, { reason }: { reason?: string }): Promise<void> {
  showTable(cli, await asSeat(cli, changeNeed, { need, reason }), "session await");
}

async function invite(cli: Cli): Promise<void> {
  const link = await cli.client.call(createInvite, { room: cli.room });
  cli.show(link, link.url);
}

async function advance(cli: Cli): Promise<void> {
  showTable(cli, await cli.client.call(advanceTable, { room: cli.room }));
}

async function close(cli: Cli): Promise<void> {
  showTable(cli, await cli.client.call(closeTable, { room: cli.room }));
}

function describeTable(table: TableView): string[] {
  const { session, stage, seats, shared_slots: slots, waiting_for: awaited } = table;
  return [
    `${session}: ${table.closed ? "closed" : stage}`,
    ...(table.change ? [table.change.summary] : []),
    `Seats: ${seats.map(({ handle, kind }) => `${handle} (${kind})`).join(", ") || "none yet"}`,
    ...describeNeeds(table),
    ...(slots.length > 0 ? [`Everyone is free: ${slots.join("; ")}`] : []),
    ...describePlans(table.plans, table.choices).map((plan) => `Plan ${plan}`),
    ...(awaited.length > 0 ? [`Waiting for: ${awaited.join(", ")}`] : []),
  ].map(oneLine);
}

function describeTalk(talk: TalkView): string[] {
  const { thread, stops, revised, round, rounds } = talk;
  const stopsAfter = (seq: number): string[] =>
    stops.filter((stop) => stop.after_seq === seq).map(describeStop);
  return [
    ...stopsAfter(0),
    ...thread.flatMap((line) => [`${line.seq}. ${describeLine(line)}`, ...stopsAfter(line.seq)]),
    ...(thread.length === 0 ? ["Nothing has been said."] : []),
    ...revised.map(({ seat, needs }) => `${seat} changed its offers on: ${needs.join("; ")}`),
    ...(talk.open
      ? [`Round ${round} of ${rounds} is waiting for ${talk.waiting_for.join(", ")}.`]
      : []),
  ].map(oneLine);
}

function describeStop({ from, by }: Stop): string {
  return `A line from ${from} was ${by === "steward" ? "held by the Steward" : "kept private"}.`;
}
