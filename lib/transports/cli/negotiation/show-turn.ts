import { print } from "@/lib/agent-clients/print";
import { commandFor } from "@/lib/modules/inbox/contract";
import {
  type awaitAsText,
  type AwaitResult,
  describeQuality,
  type NegotiationStatus,
} from "@/lib/modules/sessions/contract";
import type { Cli } from "../cli";
import { describeStanding } from "../views/describe-session";
import { memoryOf } from "./find-seat";

const REASONS = "--wait --confidence <0-1> --reasoning <why>";

/** Prints a tick, an outcome or a wait, as JSON unless `asText` is given, with what to run next. A tick then counts as shown. */
export async function showTurn(
  cli: Cli,
  turn: AwaitResult,
  asText?: typeof awaitAsText,
): Promise<void> {
  if (turn.type === "tick") await memoryOf(cli, turn.session).shown.write({ round: turn.round });

  const next = cli.command(nextWords(turn));
  const mayCounter = turn.type === "tick" && turn.can_counter_offer;
  const counter = mayCounter
    ? cli.command(`negotiate propose <issue=option>... ${REASONS}`)
    : undefined;
  const metrics = turn.type === "consensus" ? turn.metrics : undefined;
  const quality = metrics && describeQuality(metrics);
  const wait = turn.type === "consensus" ? cli.command("inbox --wait 100") : undefined;
  if (asText && turn.type === "consensus" && turn.no_work) print(asText(turn));
  else if (asText)
    print([
      asText(turn),
      wait && `To wait for new work: ${wait}`,
      `Next: ${next}`,
      counter && `To counter: ${counter}`,
    ]);
  else
    print(JSON.stringify({ ...turn, quality, next, to_counter: counter, to_wait_for_work: wait }));
}

function nextWords(turn: AwaitResult): string {
  switch (turn.type) {
    case "talk":
      return commandFor("talk");
    case "tick":
      if (turn.plans?.length === 1) return `table commit ${turn.plans[0]?.id}`;
      if (turn.plans) return `table commit <${turn.plans.map((plan) => plan.id).join("|")}>`;
      return `negotiate respond <accept|reject> ${REASONS}`;
    case "consensus":
      return turn.broken ? "session show" : "plan tasks";
    case "waiting":
      return turn.to_offer
        ? "table offer <need> --minutes <n> --effort <low|medium|high> --ready"
        : "session await";
  }
}

export function showStatus(cli: Cli, status: NegotiationStatus): void {
  const words = nextWordsForStatus(status, cli.handle);
  cli.show(status, [
    ...(status.session ? describeStanding(status.session, status) : ["No session yet."]),
    words && cli.next(words),
  ]);
}

function nextWordsForStatus(status: NegotiationStatus, handle: string): string | undefined {
  if (status.outcome) return status.outcome.broken ? undefined : "plan tasks";
  if (status.participants.includes(handle)) return "session await";
  return status.state === "negotiating" ? undefined : "session join --wait -m <your position>";
}
