import type { NegotiationStatus } from "@/lib/negotiation/schemas/session";
import type { Cli } from "../cli";
import { describeStanding } from "../views/describe-session";

export function showStatus(cli: Cli, status: NegotiationStatus): void {
  const words = nextWords(status, cli.handle);
  cli.show(status, [
    ...(status.session ? describeStanding(status.session, status) : ["No session yet."]),
    words && cli.next(words),
  ]);
}

function nextWords(status: NegotiationStatus, handle: string): string | undefined {
  if (status.outcome) return status.outcome.broken ? undefined : "plan tasks";
  if (status.participants.includes(handle)) return "session await";
  return status.state === "negotiating" ? undefined : "session join -m <your position>";
}
