import type { Command } from "commander";
import { spawnSession } from "@/lib/negotiation/operations";
import { action, type Cli } from "../cli";
import { commaList, optionLists, repeated, toAmount } from "../input/flags";
import { readMapping } from "../input/read-mapping";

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

export function addCreate(session: Command): void {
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
