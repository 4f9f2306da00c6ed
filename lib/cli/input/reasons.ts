import { type Command, InvalidArgumentError, Option } from "commander";
import { type ReplyInput, revisionCauseSchema } from "@/lib/negotiation/schemas/reply";
import { repeated, toAmount, toNumber } from "./flags";

export interface ReasonFlags {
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

export function withReasonFlags(command: Command): Command {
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
    .option("--round <n>", "the round that you answer; else the last shown to you", toAmount);
}

export function reasonsOf(flags: ReasonFlags): Omit<ReplyInput, "action"> {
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
