import { ApiError, UnreachableError } from "@/lib/client/errors";
import { placeName } from "@/lib/presence/presence";
import { createRoom } from "@/lib/rooms/operations";
import { isRoomName } from "@/lib/rooms/room-name";
import type { Cli } from "../cli";
import { UsageError } from "../errors";
import { roomBinding } from "../state/room-binding";

/** The room that is asked for, else the project's own, else one named after the project. */
export function chooseRoom(cli: Cli, project: string): string {
  const bound = roomBinding(cli.env, cli.workplace?.root).read().room;
  const fromFolder = placeName(project).replace(/^\.+|[^\p{L}\p{M}\p{N}._-]+/gu, "-");
  const room = cli.options.room ?? (cli.env.MYCELIUM_ROOM || bound || fromFolder);
  if (isRoomName(room)) return room;
  throw new UsageError(`"${room}" cannot name a room. Give -r letters, digits, ".", "_" and "-".`);
}

/** Resolves to what it did, or could not do, in lines. */
export async function bindRoom(cli: Cli, room: string): Promise<string[]> {
  const lines = await ensureRoom(cli, room);
  const binding = roomBinding(cli.env, cli.workplace?.root);
  if (binding.read().room !== room) await binding.write({ room, madeBy: "connect" });
  return lines;
}

export function unbindRoom(cli: Cli): void {
  const binding = roomBinding(cli.env, cli.workplace?.root);
  if (binding.read().madeBy === "connect") binding.remove();
}

async function ensureRoom(cli: Cli, room: string): Promise<string[]> {
  try {
    await cli.client.call(createRoom, { name: room });
    return [`Created the room ${room}.`];
  } catch (error) {
    if (error instanceof ApiError && error.code === "room_exists") return [];
    if (!(error instanceof UnreachableError)) throw error;
    return [
      `${error.message} Run: mycelium up, and if the room is new: mycelium room create ${room}`,
    ];
  }
}
