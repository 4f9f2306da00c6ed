import { type SeatMemory, seatMemory } from "@/lib/agent-clients/state/seat-memory";
import { getNegotiation } from "@/lib/modules/sessions/contract";
import type { Identity } from "@/lib/platform/operations/caller";
import type { Cli } from "../cli";

export interface Seat {
  /** The session's display name, or the room's name if it has had no session. */
  readonly channel: string;
  readonly identity: Pick<Identity, "seatKey">;
  readonly shownRound?: number;
}

export function memoryOf(cli: Cli, session: string): SeatMemory {
  return seatMemory(cli.env, { server: cli.url, session, handle: cli.handle });
}

/** What was kept about the caller's seat in the room's live session, or else in its latest. */
export async function findSeat(cli: Cli): Promise<Seat> {
  const { session } = await cli.unnamedClient.call(getNegotiation, { room: cli.room });
  if (!session) return { channel: cli.room, identity: {} };

  const { key, shown } = memoryOf(cli, session);
  return {
    channel: session,
    identity: { seatKey: key.read().key },
    shownRound: shown.read().round,
  };
}
