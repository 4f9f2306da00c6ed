import { type Command, Option } from "commander";
import { roomBinding } from "@/lib/agent-clients/state/room-binding";
import { awaitNews, describeAsk, hasNews, type News } from "@/lib/modules/inbox/contract";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { createRoom, deleteRoom, getRoom, listRooms } from "@/lib/modules/rooms/contract";
import { columns, excerpt, quote } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { confirm } from "../input/confirm";
import { toNumber } from "../input/flags";
import { poll } from "../input/poll";
import { textOrInput } from "../input/read-text";
import { describeDated, warnOf } from "../views/describe-message";

interface MessageFlags {
  readonly since?: string;
  readonly sender?: string;
  readonly limit: number;
  readonly wait?: number;
  readonly after?: number;
}

/** Its text decoding is slow to load, and the other commands have no use for it. */
function loadSharing(): Promise<typeof import("../sharing/share-room")> {
  return import("../sharing/share-room");
}

export function addTo(program: Command): void {
  const room = program.command("room").description("make and choose rooms, and talk in them");
  room
    .command("create <name>")
    .description("make a room")
    .option("-d, --description <text>", "what it is for")
    .action(action(create));
  room.command("ls").alias("list").description("list the rooms").action(action(list));
  room
    .command("use [name]")
    .description("choose the room for this git project and its worktrees; no name shows it")
    .action(action(use));
  room
    .command("delete <name>")
    .alias("rm")
    .description("delete a room; its folder moves to the trash")
    .option("-y, --yes", "do not ask first")
    .action(action(remove));
  room
    .command("export [dir]")
    .description("write the notes and plan to .mycelium/ in this project, to be committed")
    .action(action(async (cli, dir?: string) => (await loadSharing()).exportToFolder(cli, dir)));
  room
    .command("import [dir]")
    .description("merge an exported folder into the room; no text of either side is lost")
    .action(action(async (cli, dir?: string) => (await loadSharing()).importFromFolder(cli, dir)));
  room
    .command("send [text]")
    .description("post a message; without text, standard input")
    .option("--to <handle>", "address it to an agent, or to owner; everyone can still read it")
    .action(action(send));
  room
    .command("messages")
    .description("show the latest messages, oldest first")
    .option("--since <time>", "an ISO time, or epoch seconds or milliseconds")
    .option("--sender <handle>", "only from this sender")
    .option("-n, --limit <n>", "how many", toNumber, 20)
    .addOption(
      waitOption(
        "--wait <seconds>",
        "wait for a new message, a new task or a session's ask, and show that alone",
      ),
    )
    .addOption(waitOption("--after <cursor>", "go on from where the last wait ended"))
    .action(action(messages));
}

/** A wait shows all that is new, so the flags that choose from the history do not go with it. */
function waitOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(toNumber).conflicts(["since", "limit"]);
}

async function create(
  cli: Cli,
  name: string,
  { description }: { description?: string },
): Promise<void> {
  const room = await cli.client.call(createRoom, { name, description });
  cli.show(room, [`Created the room ${room.name}.`, `Next: mycelium room use ${quote(room.name)}`]);
}

async function list(cli: Cli): Promise<void> {
  const rooms = await cli.client.call(listRooms, {});
  const current = cli.roomIfAny;
  const rows = columns(rooms.map((room) => [room.name, excerpt(room.description ?? "")]));
  const lines = rows.map((row, index) => `${rooms[index]?.name === current ? "*" : " "} ${row}`);
  cli.show(rooms, rooms.length > 0 ? lines : "No rooms yet. Next: mycelium room create NAME");
}

async function use(cli: Cli, name: string | undefined): Promise<void> {
  if (name === undefined) return cli.show({ room: cli.room }, cli.room);

  const { name: room } = await cli.client.call(getRoom, { room: name });
  const project = cli.workplace?.root;
  await roomBinding(cli.env, project).write({ room, madeBy: "use" });
  const reach = project ? `in ${project} and its worktrees` : "wherever a project has no room";
  const override = cli.env.MYCELIUM_ROOM;
  cli.show({ room, project: project ?? null }, [
    `Using ${room} ${reach}.`,
    override && override !== room ? `But MYCELIUM_ROOM is ${override}, and wins. Unset it.` : null,
    "Next: mycelium catchup",
  ]);
}

async function remove(cli: Cli, room: string, { yes }: { yes?: boolean }): Promise<void> {
  if (!yes) await confirm(`Delete ${room} with its messages and sessions?`);
  await cli.client.call(deleteRoom, { room });
  for (const binding of [roomBinding(cli.env, cli.workplace?.root), roomBinding(cli.env)]) {
    if (binding.read().room === room) binding.remove();
  }
  cli.show(
    { deleted: room },
    `Deleted ${room}. Its files are in the data folder, as hall/trash/TIME/${room}.`,
  );
}

async function send(cli: Cli, text: string | undefined, { to }: { to?: string }): Promise<void> {
  const message = await cli.client.call(postMessage, {
    room: cli.room,
    sender_handle: cli.handle,
    message_type: to ? "direct" : "broadcast",
    recipient_handle: to,
    content: (await textOrInput(text, "message")).trimEnd(),
  });
  warnOf(message);
  cli.show(message, `Sent to ${message.room_name} as ${message.sender_handle}.`);
}

async function messages(cli: Cli, { wait, after, ...filter }: MessageFlags): Promise<void> {
  if (wait || after !== undefined)
    return showNews(cli, { waitS: wait ?? 0, after, sender: filter.sender });
  const query = { room: cli.room, ...filter, exclude_type: "coordination_tick" };
  const page = await cli.client.call(listMessages, query);
  const older = page.total - page.messages.length;
  cli.show(page, [
    page.total === 0 && "No messages.",
    older > 0 && `(${older} older; raise --limit to see them)`,
    ...page.messages.toReversed().map(describeDated),
  ]);
}

interface Wait {
  readonly waitS: number;
  readonly after?: number;
  readonly sender?: string;
}

async function showNews(cli: Cli, wait: Wait): Promise<void> {
  const news = await pollNews(cli, wait);
  const { messages, tasks, asks, cursor } = news;
  const detail = hasNews(news)
    ? undefined
    : `Nothing new in ${wait.waitS} s. To read what came before: ${cli.command("room messages")}`;
  const from = wait.sender === undefined ? "" : ` --sender ${quote(wait.sender)}`;
  const again = cli.command(`room messages --wait ${wait.waitS}${from} --after ${cursor}`);
  cli.show({ ...news, messages: messages.toReversed(), total: messages.length, detail }, [
    detail,
    ...messages.map(describeDated),
    ...tasks.map(({ id, text }) => `Task ${id}: ${oneLine(text)}`),
    ...asks.map((ask) => oneLine(describeAsk(ask, "cli"))),
    `${asks.length > 0 ? "Afterwards, to" : "To"} wait on, and miss nothing meanwhile: ${again}`,
  ]);
}

function pollNews(cli: Cli, { waitS, after, sender }: Wait): Promise<News> {
  const query = { room: cli.room, handle: cli.handle, sender };

  return poll<News>(
    waitS,
    (timeout_s, last) =>
      cli.client.call(awaitNews, { ...query, after: last?.cursor ?? after, timeout_s }),
    hasNews,
  );
}
