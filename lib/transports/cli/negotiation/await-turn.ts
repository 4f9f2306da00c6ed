import { setTimeout as sleep } from "node:timers/promises";
import { Option } from "commander";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import {
  firstTurnAsText,
  awaitNegotiation,
  type AwaitResult,
  type Waiting,
} from "@/lib/modules/sessions/contract";
import { duration } from "@/lib/platform/text/format";
import { ApiError, UnreachableError } from "@/lib/transports/client/client";
import type { Cli } from "../cli";
import { toAmount } from "../input/flags";
import { findSeat } from "./find-seat";
import { showTurn } from "./show-turn";

const POLL_S = 25;
const RETRY_MS = 250;
/** A Hall that has answered is probably restarting; one that never has is probably not running. */
const PATIENCE_MS = { afterContact: 300_000, beforeContact: 20_000 };

export interface WaitFlag {
  /** Seconds, or `true` for as long as it takes. */
  readonly wait?: number | true;
}

export function waitOption(what: string): Option {
  return new Option("--wait [seconds]", `then wait for ${what}, and print it`).argParser(toAmount);
}

export async function showNextTurn(
  cli: Cli,
  wait: WaitFlag["wait"],
  asText = firstTurnAsText,
): Promise<void> {
  const turn = await awaitTurn(cli, wait === true ? undefined : wait);
  await showTurn(cli, turn, cli.options.json ? undefined : asText);
}

/** Blocks until there is something for the caller, across restarts of the Hall. */
export async function awaitTurn(cli: Cli, timeoutS = Infinity): Promise<AwaitResult> {
  const deadline = Date.now() + timeoutS * 1000;
  let hasContact = false;
  let lostAt: number | undefined;

  for (;;) {
    try {
      // The first look does not wait, so that a caller without a seat is told at once.
      const leftS = Math.max(0, Math.round(deadline - Date.now()) / 1000);
      const turn = await poll(cli, hasContact ? Math.min(POLL_S, leftS) : 0);
      if (turn.type !== "waiting" || turn.to_offer) return turn;
      if (!turn.seated) throw noSeat(cli);
      if (Date.now() >= deadline) return turn;

      if (!hasContact) printAside(`progress: ${describeWait(cli, turn)}`);
      hasContact = true;
      lostAt = undefined;
    } catch (error) {
      if (!isOutage(error)) throw error;
      const patience = hasContact ? PATIENCE_MS.afterContact : PATIENCE_MS.beforeContact;
      if (Date.now() >= Math.min(deadline, (lostAt ?? Infinity) + patience)) throw error;
      if (lostAt === undefined) printAside(`The Hall at ${cli.url} is not answering. Retrying.`);
      lostAt ??= Date.now();
      await sleep(RETRY_MS);
    }
  }
}

async function poll(cli: Cli, timeoutS: number): Promise<AwaitResult> {
  const { identity } = await findSeat(cli);
  const input = { room: cli.room, handle: cli.handle, timeout_s: timeoutS };
  // A connection can die without a word, as it does when a laptop sleeps.
  const signal = AbortSignal.timeout(2 * POLL_S * 1000);
  return cli.client.call(awaitNegotiation, input, { identity, signal }).catch((error: unknown) => {
    throw signal.aborted ? new UnreachableError(cli.url, error) : error;
  });
}

function isOutage(error: unknown): boolean {
  const isGatewayError = error instanceof ApiError && [502, 503, 504].includes(error.status);
  return isGatewayError || error instanceof UnreachableError;
}

function noSeat(cli: Cli): CliError {
  const join = cli.command("session join --wait -m <your position>");
  return new CliError(`${cli.handle} has no seat in a session of ${cli.room}. Run: ${join}`);
}

function describeWait(cli: Cli, { state, waiting_for: awaited, deadline }: Waiting): string {
  const names = awaited.join(", ");
  if (state === "negotiating") return `Waiting for ${names || "the mediator"}.`;
  if (names) return `Waiting for ${names} to join.`;
  const left = deadline ? ` for ${duration(Date.parse(deadline) - Date.now())} more` : "";
  return `The join window is open${left}. If everyone is in: ${cli.command("session start")}`;
}
