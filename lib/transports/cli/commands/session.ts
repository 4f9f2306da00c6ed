import type { Command } from "commander";
import {
  abortNegotiation,
  decideNegotiation,
  dropSeat,
  getNegotiation,
  getSession,
  joinSession,
  listSessions,
  type OfferView,
  spawnSession,
  startNegotiation,
} from "@/lib/modules/sessions/contract";
import { ago, columns, excerpt } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import {
  ALLOW_NEW,
  commaList,
  optionLists,
  pairs,
  repeated,
  toAmount,
  toNumber,
} from "../input/flags";
import { type PreferenceFlags, readPreferences, withPreferenceFlags } from "../input/preferences";
import { readMapping } from "../input/read-mapping";
import { textOrInput } from "../input/read-text";
import { awaitTurn } from "../negotiation/await-turn";
import { findSeat, memoryOf } from "../negotiation/find-seat";
import { showStatus, showTurn } from "../negotiation/show-turn";
import { describeRound, describeStanding } from "../views/describe-session";
import { addAnchor } from "./session-anchor";
import { addVerify } from "./session-verify";

export function addTo(program: Command): void {
  const session = program.command("session").description("open, join and follow a decision");
  addCreate(session);
  addJoin(session);
  session
    .command("await")
    .description("wait for your tick or the outcome, and print it as one line of JSON")
    .option("--timeout <seconds>", 'give up after this long, printing type "waiting"', toAmount)
    .option("--text", "print it as a prompt instead")
    .action(action(wait));
  session
    .command("start")
    .description("close the join window now; fewer than two seats fail the session")
    .action(action(start));
  session
    .command("abort [reason]")
    .description("end the session with no agreement")
    .action(action(abort));
  session
    .command("decide")
    .description("settle a stuck session as its owner; it is recorded as decided")
    .argument("[issue=option...]", "the rest comes from the standing offer", pairs, {})
    .option(...ALLOW_NEW)
    .action(action(decide));
  session
    .command("drop <handle>")
    .description("go on without a seat that no longer answers")
    .action(action(drop));
  session
    .command("ls")
    .alias("list")
    .description("list the room's sessions, newest first")
    .option("-n, --limit <n>", "how many", toNumber, 20)
    .action(action(list));
  session
    .command("show [id]")
    .description("show a session round by round; without an id, the latest")
    .action(action(show));
  addVerify(session);
  addAnchor(session);
}

async function wait(cli: Cli, options: { timeout?: number; text?: boolean }): Promise<void> {
  await showTurn(cli, await awaitTurn(cli, options.timeout), options.text && !cli.options.json);
}

async function start(cli: Cli): Promise<void> {
  showStatus(cli, await cli.client.call(startNegotiation, { room: cli.room }));
}

async function abort(cli: Cli, reason: string | undefined): Promise<void> {
  showStatus(cli, await cli.client.call(abortNegotiation, { room: cli.room, reason }));
}

async function decide(cli: Cli, offer: OfferView, flags: { allowNew?: boolean }): Promise<void> {
  const input = { room: cli.room, offer, allow_new: flags.allowNew };
  showStatus(cli, await cli.client.call(decideNegotiation, input));
}

async function drop(cli: Cli, handle: string): Promise<void> {
  showStatus(cli, await cli.client.call(dropSeat, { room: cli.room, handle }));
}

async function list(cli: Cli, { limit }: { limit: number }): Promise<void> {
  const sessions = await cli.client.call(listSessions, { parent_room: cli.room, limit });
  const rows = sessions.map((session) => [
    session.short_id,
    session.state,
    session.outcome?.reason ?? "",
    session.metrics ? session.verdict : "",
    ago(session.created_at),
    excerpt(session.topic ?? ""),
  ]);
  const none = `No sessions yet. ${cli.next("session create --topic TEXT")}`;
  cli.show(sessions, rows.length > 0 ? columns(rows) : none);
}

async function show(cli: Cli, given: string | undefined): Promise<void> {
  let id = given;
  if (id === undefined) {
    const status = await cli.unnamedClient.call(getNegotiation, { room: cli.room });
    if (!status.session_id) return showStatus(cli, status);
    id = status.session_id;
  }
  const session = await cli.client.call(getSession, { id });
  cli.show(session, [
    ...describeStanding(session.display_name, session),
    ...session.seats.map(({ handle, intent }) => intent && `${handle}: ${excerpt(intent, 300)}`),
    ...session.rounds.flatMap((round) => describeRound(round, session.issues)),
  ]);
}

interface CreateOptions {
  readonly topic?: string;
  readonly issue?: Record<string, string[]>;
  readonly agenda?: string;
  readonly need?: string[];
  readonly slot?: string[];
  readonly expect?: string[];
  readonly joinWindow?: number;
  readonly rounds?: number;
}

function addCreate(session: Command): void {
  session
    .command("create")
    .description("open a session for one decision; a room has one live at a time")
    .option("-t, --topic <text>", "what is to be decided")
    .option("-i, --issue <issue=option,option>", "fix the agenda; repeatable", optionLists)
    .option("--agenda <file>", "the same from JSON or YAML: {issue: [option]}")
    .option("--need <title>", "divide work in place of deciding issues; repeatable", repeated)
    .option("--slot <label>", "with needs: a time at which to meet; repeatable", repeated)
    .option("--expect <handle,handle>", "tell these agents, and start once all are in", commaList)
    .option("--join-window <seconds>", "how long others have after the first join", toAmount)
    .option("--rounds <n>", "the most rounds to play", toAmount)
    .action(action(create));
}

async function create(cli: Cli, options: CreateOptions): Promise<void> {
  const { topic, issue, agenda, expect } = options;
  const fromFile = agenda && ((await readMapping(agenda)) as CreateOptions["issue"]);
  const session = await cli.client.call(spawnSession, {
    room: cli.room,
    topic,
    issues: fromFile ? { ...fromFile, ...issue } : issue,
    needs: options.need?.map((title) => ({ title })),
    slots: options.slot,
    expect,
    join_window_s: options.joinWindow,
    n_steps: options.rounds,
  });
  const name = session.session_room;
  const isLeftOut = expect !== undefined && !cli.identity.isPerson && !expect.includes(cli.handle);
  cli.show(session, [
    session.created ? `Opened ${name}.` : `${name} is already live.`,
    isLeftOut && "It does not wait for you. To take part, join before the others have.",
    options.need && `People come by a link: ${cli.command("table invite")}`,
    cli.next(options.need ? "session join" : "session join -m <your position>"),
  ]);
}

interface JoinOptions extends PreferenceFlags {
  readonly message?: string;
  readonly position?: OfferView;
  readonly allowNew?: boolean;
}

function addJoin(session: Command): void {
  const command = session
    .command("join")
    .description("take a seat in the live session, opening one if need be")
    .option("-m, --message <text>", "your position in words, which everyone sees")
    .option("-p, --position <issue=option...>", "your favourite options, also public", pairs)
    .option(...ALLOW_NEW);
  withPreferenceFlags(command).action(action(join));
}

async function join(cli: Cli, options: JoinOptions): Promise<void> {
  const input = {
    room: cli.room,
    agent_handle: cli.handle,
    intent: options.message && (await textOrInput(options.message, "position")),
    position: options.position,
    preferences: await readPreferences(options),
    allow_new: options.allowNew,
  };
  // A repeated join replaces preferences only with the key that the first one gave.
  const identity = input.preferences && (await findSeat(cli)).identity;
  const seat = await cli.client.call(joinSession, input, { identity });
  if (seat.seat_key) await memoryOf(cli, seat.session_room).key.write({ key: seat.seat_key });

  cli.show({ ...seat, next: cli.command("session await") }, [
    `Joined ${seat.session_room} as ${seat.agent_handle}.`,
    cli.next("session await"),
  ]);
}
