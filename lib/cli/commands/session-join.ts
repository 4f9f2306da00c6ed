import type { Command } from "commander";
import { joinSession } from "@/lib/negotiation/operations";
import type { OfferView } from "@/lib/negotiation/schemas/offer";
import { action, type Cli } from "../cli";
import { ALLOW_NEW, pairs } from "../input/flags";
import { type PreferenceFlags, readPreferences, withPreferenceFlags } from "../input/preferences";
import { textOrInput } from "../input/read-text";
import { findSeat, memoryOf } from "../negotiation/find-seat";

interface JoinOptions extends PreferenceFlags {
  readonly message?: string;
  readonly position?: OfferView;
  readonly allowNew?: boolean;
}

export function addJoin(session: Command): void {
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
