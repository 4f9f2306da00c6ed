import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Steps } from "@/lib/platform/db/steps";
import type { NewLogEntry } from "@/lib/platform/events";
import type { MemoryChange } from "./store/record-changes";

/** What a later module adds to the commit of a change to memory. */
export interface CommitPart {
  /** Statements that follow a step named `memory`, which gives each written row's `serial` and `key`. */
  readonly steps?: Steps;
  /** Each written note's length in search terms, by key, which its row keeps. */
  readonly termCounts?: ReadonlyMap<string, number>;
  /** For more than a statement. It turns the commit into a transaction, so it must be quick. */
  inTransaction?(tx: Transaction): Promise<void>;
  afterCommit?(): void;
}

/** A note that this commit marks as superseded. */
export interface Supersession {
  readonly key: string;
  readonly successor: string | null;
  readonly author: string;
}

/** Runs before the commit and under the room's lock. What it gives is published with the commit. */
export type SupersessionHook = (room: Room, supersession: Supersession) => Promise<NewLogEntry[]>;

/** Runs before the commit and under the room's lock, for the Hall's writes and edits by hand alike. */
export type CommitHook = (
  room: Room,
  changes: readonly MemoryChange[],
) => CommitPart | undefined | Promise<CommitPart | undefined>;
