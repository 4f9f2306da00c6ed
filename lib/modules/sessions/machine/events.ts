import type { Statement } from "../agenda/derive-agenda";
import type { Mediation, Offer } from "../mediator/situation";
import type { AttachmentsInput } from "../schemas/attachments";
import type { ReplyInput } from "../schemas/reply";
import type { TableEvent } from "../table/machine/step-table";
import type { Finding } from "./prose";
import type { Records, Seat, Session } from "./session";

export interface Join extends Statement {
  readonly handle: string;
  readonly kind?: Seat["kind"];
  readonly publicKey?: string;
  readonly isPerson?: boolean;
  readonly skipsTalk?: boolean;
  readonly allowNew?: boolean;
}

export interface Attach {
  readonly by?: string;
  /** The Hall's owner, who opens sessions in the page under no name. */
  readonly isOwner?: boolean;
  readonly input: AttachmentsInput;
  readonly allowNew?: boolean | null;
  /** The uids of the plan's tasks that the input's `after` names, by the name used. */
  readonly planTasks?: ReadonlyMap<string, string>;
}

export interface Reply {
  readonly handle: string;
  readonly reply: ReplyInput;
  /** Given by a hosted agent in its person's stead. */
  readonly byAgent?: true;
}

export type SessionEvent =
  | TableEvent
  | ({ readonly type: "join" } & Join)
  | ({ readonly type: "attach" } & Attach)
  | { readonly type: "start" }
  | { readonly type: "prose_read"; readonly findings: readonly Finding[] }
  | { readonly type: "mediated"; readonly mediation: Mediation }
  | ({ readonly type: "reply" } & Reply)
  | { readonly type: "clock" }
  | { readonly type: "downtime"; readonly since: number; readonly ms: number }
  | { readonly type: "drop"; readonly handle: string }
  | { readonly type: "decide"; readonly offer: Offer; readonly allowNew?: boolean }
  | { readonly type: "abort"; readonly by?: string; readonly note?: string }
  | { readonly type: "recorded"; readonly records: Records };

/** What the room is to be told, in the same commit as the new state. */
export type Effect =
  | { readonly type: "joined" | "replied" | "dropped"; readonly handle: string }
  | { readonly type: "started" | "talk_closed" | "round_opened" | "announced" };

export interface Transition {
  /** The very same object when the event changed nothing. */
  readonly session: Session;
  readonly effects: readonly Effect[];
}

export function withoutEffects(session: Session): Transition {
  return { session, effects: [] };
}

/** Puts `effect` ahead of what followed from it. */
export function after(effect: Effect, { session, effects }: Transition): Transition {
  return { session, effects: [effect, ...effects] };
}
