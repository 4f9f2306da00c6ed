import type { Command } from "commander";
import {
  abortNegotiation,
  awaitAsText,
  decideNegotiation,
  describePosition,
  dropSeat,
  getNegotiation,
  getSession,
  listSessions,
  type OfferView,
  startNegotiation,
} from "@/lib/modules/sessions/contract";
import { ago, columns, excerpt } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { ALLOW_NEW, pairs, toAmount, toNumber } from "../input/flags";
import { awaitTurn } from "../negotiation/await-turn";

import { showStatus, showTurn } from "../negotiation/show-turn";
import { describeAgenda, describeRound, describeStanding } from "../views/describe-session";
import { addStatus } from "./negotiate";
import { addAnchor } from "./session-anchor";
import { addCreateAndJoin } from "./session-join";
import { addVerify } from "./session-verify";

export function addTo(program: Command): void {
  const session = program.command("session").description("open, join and follow a decision");
  addCreateAndJoin(session);
  addStatus(session);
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
  const asText = options.text && !cli.options.json ? awaitAsText : undefined;
  await showTurn(cli, await awaitTurn(cli, options.timeout), asText);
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
    ...(session.outcome ? describeAgenda(session) : []),
    ...session.seats
      .filter((seat) => seat.intent || seat.position)
      .map((seat) => oneLine(describePosition(seat))),
    ...session.rounds.flatMap((round) => describeRound(round, session.issues)),
  ]);
}
