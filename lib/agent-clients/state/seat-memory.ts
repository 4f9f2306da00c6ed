import { dataDirOf, type Environment } from "@/lib/platform/config/paths";

import { CliError } from "../errors";
import { StateFile } from "./state-file";

/** What an agent must keep between calls about its seat in one session. */
export interface SeatMemory {
  /** The Hall gives it once, at the first join. */
  readonly key: StateFile<{ key: string }>;
  /** The last round whose tick the seat was shown, which is the only one that it may vote in. */
  readonly shown: StateFile<{ round: number }>;
}

export interface SeatAddress {
  /** The Hall's URL. */
  readonly server: string;
  /** The session's display name. */
  readonly session: string;
  readonly handle: string;
}

/** The Hall gives a seat's key once, so a seat is taken only where the key can be kept. */
export async function requireSeatMemory(env: Environment): Promise<void> {
  try {
    await new StateFile(env, "seats", ["trial"]).write({});
  } catch {
    throw new CliError(
      `No seat was taken: its key could not be kept, because ${dataDirOf(env)} cannot be written to. ` +
        "If a sandbox is the cause, join with the session tool, which runs outside it.",
    );
  }
}

export function seatMemory(env: Environment, { server, session, handle }: SeatAddress): SeatMemory {
  const key = [server.replace("//localhost", "//127.0.0.1"), session, handle.trim()];
  return { key: new StateFile(env, "seats", key), shown: new StateFile(env, "rounds", key) };
}
