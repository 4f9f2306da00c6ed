import type { Command } from "commander";
import { waitForMessage } from "@/lib/client/wait-for-message";
import { listMessages, postMessage } from "@/lib/messages/operations";
import type { OutputOf } from "@/lib/operations/define";
import { createRoom, deleteRoom, getRoom, listRooms } from "@/lib/rooms/operations";
import { action, type Cli } from "../cli";
import { confirm } from "../input/confirm";
import { toNumber } from "../input/flags";
import { textOrInput } from "../input/read-text";
import { roomBinding } from "../state/room-binding";
import { ago, columns, excerpt, quote } from "../terminal/format";
import { describeMessage } from "../views/describe-message";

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
    .command("send [text]")
    .description("post a message; without text, standard input")
    .option("--to <handle>", "address it to one agent; everyone can still read it")
    .action(action(send));
  room
    .command("messages")
    .description("show the latest messages, oldest first")
    .option("--since <time>", "an ISO time, or epoch seconds or milliseconds")
    .option("--sender <handle>", "only from this sender")
    .option("-n, --limit <n>", "how many", toNumber, 20)
    .option("--wait <seconds>", "first wait this long for a new one from someone else", toNumber)
    .action(action(messages));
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
  cli.show({ deleted: room }, `Deleted ${room}. Its files are in the data folder's hall/trash.`);
}

async function send(cli: Cli, text: string | undefined, { to }: { to?: string }): Promise<void> {
  const message = await cli.client.call(postMessage, {
    room: cli.room,
    sender_handle: cli.handle,
    message_type: to ? "direct" : "broadcast",
    recipient_handle: to,
    content: (await textOrInput(text, "message")).trimEnd(),
  });
  cli.show(message, `Sent to ${message.room_name} as ${message.sender_handle}.`);
}

async function messages(
  cli: Cli,
  { since, sender, limit, wait }: { since?: string; sender?: string; limit: number; wait?: number },
): Promise<void> {
  const query = { since, sender, limit, exclude_type: "coordination_tick" };
  const read = (): Promise<OutputOf<typeof listMessages>> =>
    cli.client.call(listMessages, { room: cli.room, ...query });
  if (wait && !(await waitForMessage(read, cli.handle, wait))) {
    const detail = `Nothing new in ${wait} s. To read what came before: ${cli.command("room messages")}`;
    return cli.show({ messages: [], total: 0, detail }, detail);
  }

  const page = await read();
  const older = page.total - page.messages.length;
  cli.show(page, [
    page.total === 0 && "No messages.",
    older > 0 && `(${older} older; raise --limit to see them)`,
    ...page.messages.toReversed().map((one) => `${ago(one.created_at)}  ${describeMessage(one)}`),
  ]);
}
