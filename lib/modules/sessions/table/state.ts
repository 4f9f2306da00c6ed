import type { ChainedLine, Receipt } from "./schemas/signed";
import type { Choice, Moment, NeedOffer, Plan } from "./schemas/table";
import type { LineView, Stop, TalkView } from "./schemas/talk";

/** The `to` of a line that is for everyone. */
export const EVERYONE = "room";

export interface Need {
  readonly title: string;
  readonly detail?: string;
  readonly minutes?: number;
  readonly time?: string;
}

/** What sets a linked session apart from the first at its Table. */
export interface Change {
  /** The display name of the session that it changes. */
  readonly session: string;
  readonly by: string;
  readonly needs: readonly string[];
  readonly reason?: string;
  /** The needs whose work was done by then, which no longer count as load. */
  readonly finished?: readonly string[];
  /** `{need: seat}` as it was agreed before. */
  readonly before: Readonly<Record<string, string>>;
  /** The seats that offer again. */
  readonly concerned: readonly string[];
  /** Everything given up at this Table so far, which a hosted agent does not offer on again. */
  readonly givenUp: readonly { readonly seat: string; readonly need: string }[];
}

/** The part of a session that divides work. All of it is public. */
export interface Table {
  readonly needs: readonly Need[];
  readonly slots: readonly string[];
  readonly offers: readonly NeedOffer[];
  /** What seats withdrew from themselves, which their hosted agents do not offer on again. */
  readonly declined: Change["givenUp"];
  readonly ready: { readonly brief: readonly string[]; readonly offers: readonly string[] };
  readonly sharedSlots: readonly string[];
  readonly plans: readonly Plan[];
  readonly choices: readonly Choice[];
  readonly history: readonly Moment[];
  readonly change?: Change;
}

/** The needs that a line is about: those its speaker would take, and one it would hand over. */
export interface Subject {
  readonly take?: readonly string[];
  readonly give?: string;
  readonly ask?: readonly string[];
}

export interface Line {
  readonly signed: ChainedLine;
  /** Spelled as the seat spells it. */
  readonly to: string;
  readonly round: number | null;
  readonly source?: LineView["source"];
  /** Known only for a hosted agent's lines. */
  readonly subject?: Subject;
}

/** A session's thread, and where its Talk stage stands. All of it is public. */
export interface Talk {
  readonly round: number;
  /** Who has spoken or passed in this round. */
  readonly done: readonly string[];
  /** Whether this round has earned another. */
  readonly isAlive: boolean;
  /** Hosted agents leave a pause after each line, so that people can follow. */
  readonly nextTurnAt: number;
  readonly lines: readonly Line[];
  readonly stops: readonly Stop[];
  readonly revised: Readonly<TalkView["revised"]>;
  /** The public key of each seat that has spoken. */
  readonly keys: Readonly<Receipt["keys"]>;
}

export const NO_TALK: Talk = {
  round: 0,
  done: [],
  isAlive: false,
  nextTurnAt: 0,
  lines: [],
  stops: [],
  revised: [],
  keys: [],
};

export function createTable(needs: readonly Need[], slots: readonly string[]): Table {
  return {
    needs,
    slots,
    offers: [],
    declined: [],
    ready: { brief: [], offers: [] },
    sharedSlots: [],
    plans: [],
    choices: [],
    history: [],
  };
}
