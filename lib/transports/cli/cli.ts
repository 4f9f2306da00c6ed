import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { identify, type NamedIdentity } from "@/lib/agent-clients/identity/identify";
import { type Lines, print, printAside } from "@/lib/agent-clients/print";
import { findHallUrl } from "@/lib/agent-clients/reach/find-hall-url";
import { findToken } from "@/lib/agent-clients/reach/find-token";
import { findDefaultRoom } from "@/lib/agent-clients/state/room-binding";
import { findWorkplace } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import type { Workplace } from "@/lib/platform/operations/caller";
import { quote } from "@/lib/platform/text/format";
import { type Client, createClient } from "@/lib/transports/client/client";
import { nodeFetch } from "@/lib/agent-clients/reach/node-fetch";

export interface CommonOptions {
  readonly room?: string;
  readonly handle?: string;
  readonly json?: boolean;
}

/** What every command works with: who is calling, from where, and the Hall that they call. */
export class Cli {
  readonly workplace?: Workplace;
  readonly identity: NamedIdentity;
  readonly client: Client;
  /** For calls that the caller did not ask for: they are no sighting, and take no notices. */
  readonly unnamedClient: Client;
  /** A command sets this for the notices that its own output would repeat. */
  isRedundant: (notice: string) => boolean = () => false;

  constructor(
    readonly env: Environment,
    readonly options: CommonOptions,
    readonly url: string,
  ) {
    const workplace = findWorkplace(".");
    this.workplace = workplace;
    this.identity = identify({ door: "cli", env, hallUrl: url, handle: options.handle, workplace });
    const token = findToken(env, url);
    const noticed = new Set<string>();
    const showNotice = (notice: string): void => {
      if (!noticed.has(notice) && !this.isRedundant(notice))
        printAside(`notice: ${this.withHandle(notice)}`);
      noticed.add(notice);
    };
    this.client = createClient({
      token,
      baseUrl: url,
      identity: this.identity,
      fetch: nodeFetch,
      onNotice: this.identity.takesNotices ? showNotice : undefined,
    });
    this.unnamedClient = createClient({ token, baseUrl: url, fetch: nodeFetch });
  }

  get handle(): string {
    return this.identity.handle;
  }

  get roomIfAny(): string | undefined {
    return this.options.room ?? findDefaultRoom(this.env, this.workplace);
  }

  get room(): string {
    const room = this.roomIfAny;
    if (room) return room;
    throw new UsageError(
      "No room is chosen. Add -r NAME, or choose one for good with: mycelium room use NAME " +
        "(mycelium room ls lists them)",
    );
  }

  /** Prints `data` under `--json`, and otherwise the lines. */
  show(data: unknown, lines: Lines): void {
    print(this.options.json ? JSON.stringify(data) : lines);
  }

  /** A command to suggest, for the same room and handle as this one. */
  command(words: string): string {
    const { room, handle } = this.options;
    const flags = [room && `-r ${quote(room)}`, handle && `-H ${quote(handle)}`];
    return ["mycelium", words, ...flags].filter(Boolean).join(" ");
  }

  /** Adds `-H` to the commands that end an item's lines. They follow all that it quotes. */
  withHandle(item: string): string {
    const { handle } = this.options;
    if (!handle) return item;
    const own = item.lastIndexOf("”") + 1;
    const withFlag = (command: string): string => `${command} -H ${quote(handle)}`;
    return item.slice(0, own) + item.slice(own).replace(/: mycelium .*[^.\n]$/gm, withFlag);
  }

  next(words: string): string {
    return `Next: ${this.command(words)}`;
  }
}

/** A commander action that is handed a `Cli`, then its arguments, then its own options. */
export function action<Args extends unknown[]>(
  work: (cli: Cli, ...args: Args) => Promise<void> | void,
): (this: Command, ...args: unknown[]) => Promise<void> {
  return async function (...args) {
    const cli = new Cli(process.env, this.optsWithGlobals(), await findHallUrl(process.env));
    await work(cli, ...(args as Args));
  };
}
