import type { Grant } from "./grant";

export type Door = "rest" | "cli" | "ui" | "mcp" | "webmcp" | "a2a" | "hook";

/** Where an agent says that it is working. */
export interface Workplace {
  /** The project: the main checkout of its repository. */
  readonly root: string;
  /** Its own worktree, when that is not `root`. */
  readonly callerRoot?: string;
  /** The same in every clone of the repository. */
  readonly projectId?: string;
}

/** What a call says about who makes it, apart from the operation's input. */
export interface Identity {
  readonly door: Door;
  readonly handle?: string;
  /** A person in the UI or at a terminal, who is never a sighting. */
  readonly isPerson?: boolean;
  readonly workplace?: Workplace;
  readonly host?: string;
  /** Tells apart two agents that were given one handle. */
  readonly instance?: string;
  readonly seatKey?: string;
  readonly idempotencyKey?: string;
}

export interface Caller extends Identity {
  /** Fires when the caller has gone or the Hall is closing. */
  readonly signal: AbortSignal;
  /** Absent where the Hall asks for no token. Where it does, a call without one is a stranger's. */
  readonly grant?: Grant;
  /** The peer's IP address, as the server saw it or a trusted proxy reported it. */
  readonly address?: string;
  /** The values of the seat cookies that came with the request. */
  readonly seatCookies?: readonly string[];
  /** Has the answer set the cookie of a seat at that Table. Only HTTP can. */
  readonly setSeatCookie?: (table: string, value: string) => void;
  readonly loginCookie?: string;
  /** Has the answer set the cookie of a login, or with no value clear it. */
  readonly setLoginCookie?: (value: string | undefined) => void;
  /** The body as it arrives, for an operation that takes an archive. */
  readonly upload?: AsyncIterable<Uint8Array>;
  /** The request as sent, for operations that check a signature over it. */
  readonly raw?: { readonly headers: Headers; readonly body: Uint8Array };
}
