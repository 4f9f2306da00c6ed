import { CliError, UsageError } from "@/lib/agent-clients/errors";
import { roomBinding } from "@/lib/agent-clients/state/room-binding";
import { createRoom, isRoomName } from "@/lib/modules/rooms/contract";
import { ApiError, UnreachableError } from "@/lib/transports/client/client";
import { Cli } from "../cli";
import { chooseProjectRoom } from "../git/project-room";
import { fillFromProject } from "../sharing/share-room";
import { findOwnHall, probeHall } from "./probe-hall";
import { calledPort, startHall } from "./start-hall";

/** Gives the project a room in a running Hall. `lines` say what was done, or could not be. */
export async function bindRoom(given: Cli): Promise<{ room: string; lines: string[] }> {
  const asked = given.options.room ?? given.env.MYCELIUM_ROOM;
  if (asked && !isRoomName(asked)) {
    throw new UsageError(
      `"${asked}" cannot name a room. Give -r letters, digits, ".", "_" and "-".`,
    );
  }

  const { cli, lines } = await ensureHall(given);
  const room = asked || (await chooseProjectRoom(cli));
  lines.push(...(await ensureRoom(cli, room)));

  const binding = roomBinding(cli.env, cli.workplace?.root);
  if (binding.read().room !== room) await binding.write({ room, madeBy: "connect" });
  return { room, lines };
}

export function unbindRoom(cli: Cli): void {
  const binding = roomBinding(cli.env, cli.workplace?.root);
  if (binding.read().madeBy === "connect") binding.remove();
}

/** The settings are worth writing even if the Hall is elsewhere, or cannot start now. */
async function ensureHall(cli: Cli): Promise<{ cli: Cli; lines: string[] }> {
  if ((await probeHall(cli.url)) ?? (await findOwnHall(cli.env))) return { cli, lines: [] };
  try {
    // In a project's shell, PORT is the project's own.
    const port = cli.env.MYCELIUM_PORT || calledPort(cli);
    const { url } = await startHall({ ...cli.env, PORT: undefined, MYCELIUM_PORT: port });
    const lines = [`Started Mycelium Hall at ${url}. To stop it: mycelium down`];
    return { cli: new Cli(cli.env, cli.options, url), lines };
  } catch (error) {
    if (error instanceof CliError) return { cli, lines: [error.message] };
    throw error;
  }
}

async function ensureRoom(cli: Cli, room: string): Promise<string[]> {
  try {
    const isNew = await cli.client.call(createRoom, { name: room }).catch((error) => {
      if (!(error instanceof ApiError && error.code === "room_exists")) throw error;
    });
    return [...(isNew ? [`Created the room ${room}.`] : []), ...(await fillFromProject(cli, room))];
  } catch (error) {
    if (!(error instanceof UnreachableError)) throw error;
    return [`${error.message} Once it runs, if the room is new: mycelium room create ${room}`];
  }
}
