import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import {
  attachToOptions,
  getNegotiation,
  joinSession,
  type OfferView,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import type { InputOf } from "@/lib/platform/operations/define";
import { findName } from "@/lib/platform/text/names";
import { ApiError } from "@/lib/transports/client/client";
import { requireSeatMemory } from "@/lib/agent-clients/state/seat-memory";
import { action, type Cli } from "../cli";
import {
  type AttachmentFlags,
  readAgendaFile,
  readAttachments,
  withAttachmentFlags,
} from "../input/attachments";
import { ALLOW_NEW, commaList, optionLists, pairs, repeated, toAmount } from "../input/flags";
import { type PreferenceFlags, readPreferences, withPreferenceFlags } from "../input/preferences";
import { textOrInput } from "../input/read-text";
import { showNextTurn, type WaitFlag, waitOption } from "../negotiation/await-turn";
import { findSeat, memoryOf } from "../negotiation/find-seat";

interface JoinOptions extends PreferenceFlags, AttachmentFlags, WaitFlag {
  readonly message?: string;
  readonly position?: OfferView;
  readonly allowNew?: boolean;
}

interface CreateOptions extends JoinOptions {
  readonly topic?: string;
  readonly issue?: Record<string, string[]>;
  readonly agenda?: string;
  readonly need?: string[];
  readonly needTime?: Record<string, string>;
  readonly slot?: string[];
  readonly expect?: string[];
  readonly joinWindow?: number;
  readonly rounds?: number;
  readonly join?: boolean;
}

type Joining = InputOf<typeof joinSession>;

export function addCreateAndJoin(session: Command): void {
  const opening = session
    .command("create")
    .description("open a session for one decision; a room has one live at a time")
    .option("-t, --topic <text>", "what is to be decided")
    .option("-i, --issue <issue=option,option>", "fix the agenda; repeatable", optionLists)
    .option("--agenda <file>", "the same from JSON or YAML: {issue: [option]}")
    .option("--need <title>", "divide work in place of deciding issues; repeatable", repeated)
    .option("--need-time <title=time>", "when a need is done; repeatable", pairs)
    .option("--slot <label>", "with needs: a time at which to meet; repeatable", repeated)
    .option("--expect <handle,handle>", "tell these agents, and start once all are in", commaList)
    .option("--join-window <seconds>", "how long others have after the first join", toAmount)
    .option("--rounds <n>", "the most rounds to play", toAmount)
    .option("--join", "take a seat too, and wait for the first tick");
  withJoinFlags(opening).action(action(create));

  const joining = session
    .command("join")
    .description("take a seat in the live session, opening one if need be");
  withJoinFlags(joining).action(action(join));

  const attaching = session
    .command("attach")
    .description("describe options or give them tasks; the seats see it before they accept")
    .option("--remove-task <first words>", "take an attached task off; repeatable", repeated)
    .option(...ALLOW_NEW);
  withAttachmentFlags(attaching).action(action(attach));
}

function withJoinFlags(command: Command): Command {
  command
    .option("-m, --message <text>", "your position in words, which everyone sees")
    .option("-p, --position <issue=option...>", "your favourite options, also public", pairs)
    .option(...ALLOW_NEW)
    .addOption(waitOption("the first tick"));
  return withPreferenceFlags(withAttachmentFlags(command));
}

async function create(cli: Cli, options: CreateOptions): Promise<void> {
  const joining = await readJoining(cli, options);
  if (
    !options.join &&
    (joining.intent || joining.position || joining.preferences || options.wait)
  ) {
    throw new UsageError(
      "A position, preferences and --wait are a seat's. Add --join to take one.",
    );
  }
  const file = options.agenda ? await readAgendaFile(options.agenda) : undefined;
  const expect = options.join && options.expect ? [cli.handle, ...options.expect] : options.expect;
  const session = await cli.client.call(spawnSession, {
    room: cli.room,
    topic: options.topic,
    issues: file ? { ...file.issues, ...options.issue } : options.issue,
    ...readAttachments({
      describe: [...(file?.describe ?? []), ...(options.describe ?? [])],
      task: [...(file?.task ?? []), ...(options.task ?? [])],
      needsNoWork: options.needsNoWork,
    }),
    needs: readNeeds(options),
    slots: options.slot,
    expect,
    join_window_s: options.joinWindow,
    n_steps: options.rounds,
  });
  const name = session.session_room;
  if (options.join) return takeSeat(cli, { ...joining, room: name }, options.wait ?? true);

  const isLeftOut = expect !== undefined && !cli.identity.isPerson && !expect.includes(cli.handle);
  cli.show(session, [
    session.created ? `Opened ${name}.` : `${name} is already live.`,
    isLeftOut && "It does not wait for you. To take part, join before the others have.",
    options.need && `People come by a link: ${cli.command("table invite")}`,
    cli.next(options.need ? "session join" : "session join --wait -m <your position>"),
  ]);
}

function readNeeds({ need, needTime = {} }: CreateOptions): InputOf<typeof spawnSession>["needs"] {
  const times = new Map(
    Object.entries(needTime).map(([given, time]) => {
      const title = findName(given, need ?? []);
      if (title === undefined) throw new UsageError(`--need-time: there is no --need "${given}".`);
      return [title, time];
    }),
  );
  return need?.map((title) => ({ title, time: times.get(title) }));
}

async function join(cli: Cli, options: JoinOptions): Promise<void> {
  const joining = { ...(await readJoining(cli, options)), ...readAttachments(options) };
  await takeSeat(cli, joining, options.wait);
}

async function readJoining(cli: Cli, options: JoinOptions): Promise<Joining> {
  return {
    room: cli.room,
    agent_handle: cli.handle,
    intent: options.message && (await textOrInput(options.message, "position")),
    position: options.position,
    preferences: await readPreferences(options),
    allow_new: options.allowNew,
  };
}

async function takeSeat(cli: Cli, joining: Joining, wait: WaitFlag["wait"]): Promise<void> {
  await requireSeatMemory(cli.env);
  // A repeated join replaces preferences only with the key that the first one gave.
  const identity = joining.preferences ? (await findSeat(cli)).identity : undefined;
  const seat = await cli.client.call(joinSession, joining, { identity }).catch(async (error) => {
    // A wait that the agent's shell cut short is simply run again.
    if (wait === undefined || !(await isSeatedAlready(cli, error))) throw error;
    printAside("You were seated already, and joining has closed, so nothing was changed.");
  });
  if (seat?.seat_key) await memoryOf(cli, seat.session_room).key.write({ key: seat.seat_key });
  if (!seat || wait !== undefined) return showNextTurn(cli, wait);

  cli.show({ ...seat, next: cli.command("session await") }, [
    `Joined ${seat.session_room} as ${seat.agent_handle}.`,
    cli.next("session await"),
  ]);
}

async function isSeatedAlready(cli: Cli, error: unknown): Promise<boolean> {
  if (!(error instanceof ApiError && error.code === "join_window_closed")) return false;
  const { participants } = await cli.unnamedClient.call(getNegotiation, { room: cli.room });
  return participants.includes(cli.handle);
}

async function attach(
  cli: Cli,
  options: AttachmentFlags & { removeTask?: string[]; allowNew?: boolean },
): Promise<void> {
  const attachments = readAttachments(options);
  if (!attachments && !options.removeTask) {
    throw new UsageError('Give something to attach, such as --task "db=postgres: Migrate @api".');
  }
  const attached = await cli.client.call(attachToOptions, {
    room: cli.room,
    handle: cli.handle,
    ...attachments,
    remove_tasks: options.removeTask,
    allow_new: options.allowNew,
  });
  cli.show(attached, `The seats see this from round ${attached.from_round}.`);
}
