import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { EXIT, UsageError } from "@/lib/agent-clients/errors";
import { print, printAside } from "@/lib/agent-clients/print";
import {
  awaitAsText,
  followUpAsText,
  getNegotiation,
  type OfferView,
  type ReplyInput,
  replyToTick,
  revisionCauseSchema,
  setPreferences,
  type Tick,
} from "@/lib/modules/sessions/contract";
import { ApiError } from "@/lib/transports/client/client";
import { action, type Cli } from "../cli";
import { type AttachmentFlags, readAttachments, withAttachmentFlags } from "../input/attachments";
import { ALLOW_NEW, pairs, repeated, toAmount, toNumber } from "../input/flags";
import { type PreferenceFlags, readPreferences, withPreferenceFlags } from "../input/preferences";
import { showNextTurn, type WaitFlag, waitOption } from "../negotiation/await-turn";
import { findSeat } from "../negotiation/find-seat";
import { showStatus, showTurn } from "../negotiation/show-turn";

const ANSWERS = ["accept", "reject", "walk_away"] as const;

export function addTo(program: Command): void {
  const negotiate = program.command("negotiate").description("answer a session's offers");
  const proposing = withReasonFlags(negotiate.command("propose"))
    .description("counter-offer, when the tick has can_counter_offer")
    .argument("<issue=option...>", "what you would change; the rest stands", pairs)
    .option(...ALLOW_NEW);
  withAttachmentFlags(proposing).action(action(propose));
  const responding = withReasonFlags(negotiate.command("respond"))
    .description("answer the offer last shown to you")
    .addArgument(new Argument("<answer>", "walk_away ends the session for all").choices(ANSWERS));
  withAttachmentFlags(responding).action(action(respond));
  withPreferenceFlags(negotiate.command("prefer"))
    .description("replace your private preferences, also between rounds")
    .action(action(prefer));
  addStatus(negotiate);
}

export function addStatus(parent: Command): void {
  parent
    .command("status")
    .description("how the live session stands, or how the latest ended")
    .option("--contested", "exit 3 if the agreement is contested")
    .action(action(status));
}

function propose(
  cli: Cli,
  offer: OfferView,
  flags: ReasonFlags & { allowNew?: boolean },
): Promise<void> {
  const counter = { action: "counter_offer", offer, allow_new: flags.allowNew } as const;
  return sendReply(cli, { ...counter, ...reasonsOf(flags) }, flags);
}

function respond(cli: Cli, answer: (typeof ANSWERS)[number], flags: ReasonFlags): Promise<void> {
  return sendReply(cli, { action: answer, ...reasonsOf(flags) }, flags);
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

export interface ReasonFlags extends AttachmentFlags, WaitFlag {
  readonly confidence?: number;
  readonly reasoning?: string;
  readonly supportingEvidence?: string[];
  readonly evidence?: string[];
  readonly againstEvidence?: string[];
  readonly addresses?: string[];
  readonly revisionCause?: ReplyInput["revision_cause"];
  readonly deferTo?: string;
  readonly round?: number;
}

function withReasonFlags(command: Command): Command {
  const cause = new Option("--revision-cause <cause>", "why your view moved");
  return command
    .option("--confidence <0-1>", "how sure you are that the offer is right", toConfidence)
    .option("--reasoning <text>", "why; the other seats read it")
    .option("--supporting-evidence <text>", "what speaks for your answer; repeatable", repeated)
    .option("--evidence <text>", "the same as --supporting-evidence", repeated)
    .option("--against-evidence <text>", "what speaks against it; repeatable", repeated)
    .option("--addresses <text>", "earlier evidence that you answer, quoted; repeatable", repeated)
    .addOption(cause.choices(revisionCauseSchema.options))
    .option("--defer-to <handle>", "on an accept: the seat that you yield to, unpersuaded")
    .option("--round <n>", "the round that you answer; else the last shown to you", toAmount)
    .addOption(waitOption("the next tick or the outcome"));
}

function reasonsOf(flags: ReasonFlags): Omit<ReplyInput, "action"> {
  const supporting = [...(flags.supportingEvidence ?? []), ...(flags.evidence ?? [])];
  return {
    round: flags.round,
    confidence: flags.confidence,
    reasoning: flags.reasoning,
    supporting_evidence: supporting.length > 0 ? supporting : undefined,
    against_evidence: flags.againstEvidence,
    addresses: flags.addresses,
    revision_cause: flags.revisionCause,
    deferred_to: flags.deferTo,
  };
}

function toConfidence(text: string): number {
  const confidence = toNumber(text);
  if (confidence >= 0 && confidence <= 1) return confidence;
  throw new InvalidArgumentError("It must be from 0 to 1, such as 0.8.");
}

/** No round has this number, so the Hall refuses the vote and sends the tick instead. */
const NO_ROUND = 0;

/** Answers the round last shown. A vote on an offer that was never shown prints that offer. */
async function sendReply(cli: Cli, reply: ReplyInput, flags: ReasonFlags): Promise<void> {
  const { channel, identity, shownRound } = await findSeat(cli);
  const isVote = reply.action === "accept" || reply.action === "reject";
  const round = reply.round ?? shownRound ?? (isVote ? NO_ROUND : undefined);

  try {
    const input = { ...reply, ...readAttachments(flags), round, room: channel, handle: cli.handle };
    const receipt = await cli.client.call(replyToTick, input, { identity });
    const how = receipt.status === "repeated" ? "Already recorded" : "Recorded";
    const recorded = `${how}: ${receipt.action} in round ${receipt.round}.`;
    if (flags.wait !== undefined) {
      if (!cli.options.json) print(recorded);
      return await showNextTurn(cli, flags.wait, followUpAsText);
    }
    const others = receipt.state === "negotiating" ? receipt.waiting_for.join(", ") : "";
    cli.show({ ...receipt, next: cli.command("session await") }, [
      `${recorded}${others && ` Waiting for ${others}.`}`,
      cli.next("session await"),
    ]);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "stale_round" && error.body.tick))
      throw error;
    await showTurn(
      cli,
      { type: "tick", ...(error.body.tick as Tick) },
      flags.wait !== undefined && !cli.options.json ? awaitAsText : undefined,
    );
    const unseen = `Nothing was recorded: ${cli.handle} had not been shown this round. Read the tick above, then answer again.`;
    printAside(`error: ${round === NO_ROUND ? unseen : error.message}`);
    process.exitCode = EXIT.refused;
  }
}
