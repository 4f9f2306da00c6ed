import type { Waiting } from "@/lib/negotiation/schemas/tick";
import type { Cli } from "../cli";
import { duration } from "../terminal/format";

export function describeWait(cli: Cli, { state, waiting_for: awaited, deadline }: Waiting): string {
  const names = awaited.join(", ");
  if (state === "negotiating") return `Waiting for ${names || "the mediator"}.`;
  if (names) return `Waiting for ${names} to join.`;
  const left = deadline ? ` for ${duration(Date.parse(deadline) - Date.now())} more` : "";
  return `The join window is open${left}. If everyone is in: ${cli.command("session start")}`;
}
