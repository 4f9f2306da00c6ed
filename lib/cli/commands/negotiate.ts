import { Argument, type Command } from "commander";
import { getNegotiation, setPreferences } from "@/lib/negotiation/operations";
import type { OfferView } from "@/lib/negotiation/schemas/offer";
import { action, type Cli } from "../cli";
import { EXIT, UsageError } from "../errors";
import { ALLOW_NEW, pairs } from "../input/flags";
import { type PreferenceFlags, readPreferences, withPreferenceFlags } from "../input/preferences";
import { type ReasonFlags, reasonsOf, withReasonFlags } from "../input/reasons";
import { findSeat } from "../negotiation/find-seat";
import { sendReply } from "../negotiation/send-reply";
import { showStatus } from "../negotiation/show-status";
import { printAside } from "../terminal/print";

const ANSWERS = ["accept", "reject", "walk_away"] as const;

export function addTo(program: Command): void {
  const negotiate = program.command("negotiate").description("answer a session's offers");
  withReasonFlags(negotiate.command("propose"))
    .description("counter-offer, when the tick has can_counter_offer")
    .argument("<issue=option...>", "what you would change; the rest stands", pairs)
    .option(...ALLOW_NEW)
    .action(action(propose));
  withReasonFlags(negotiate.command("respond"))
    .description("answer the offer last shown to you")
    .addArgument(new Argument("<answer>", "walk_away ends the session for all").choices(ANSWERS))
    .action(action(respond));
  withPreferenceFlags(negotiate.command("prefer"))
    .description("replace your private preferences, also between rounds")
    .action(action(prefer));
  negotiate
    .command("status")
    .description("how the live session stands, or how the latest ended")
    .option("--contested", "exit 3 if the provenance weight is below 0.60")
    .action(action(status));
}

function propose(
  cli: Cli,
  offer: OfferView,
  flags: ReasonFlags & { allowNew?: boolean },
): Promise<void> {
  const counter = { action: "counter_offer", offer, allow_new: flags.allowNew } as const;
  return sendReply(cli, { ...counter, ...reasonsOf(flags) });
}

function respond(cli: Cli, answer: (typeof ANSWERS)[number], flags: ReasonFlags): Promise<void> {
  return sendReply(cli, { action: answer, ...reasonsOf(flags) });
}

async function prefer(cli: Cli, flags: PreferenceFlags): Promise<void> {
  const preferences = await readPreferences(flags);
  if (!preferences) throw new UsageError("Give some preferences, such as --never issue=option.");

  const { channel, identity } = await findSeat(cli);
  const input = { room: channel, handle: cli.handle, preferences };
  const saved = await cli.client.call(setPreferences, input, { identity });
  cli.show(saved, ["Your preferences are replaced.", cli.next("session await")]);
}

async function status(cli: Cli, options: { contested?: boolean }): Promise<void> {
  const status = await cli.client.call(getNegotiation, { room: cli.room });
  showStatus(cli, status);
  if (!options.contested) return;
  if (status.contested) process.exitCode = EXIT.contested;
  if (!status.metrics) printAside("Not measured: too few seats have given --confidence.");
}
