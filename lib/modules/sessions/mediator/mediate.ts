import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { Choice } from "@/lib/modules/graph/contract";
import {
  type Board,
  type BoardIssue,
  idsOf,
  layOutBoard,
  type OptionId,
  type Picks,
  toOffer,
  toPicks,
} from "./board";
import { chooseOffer, type Groundwork, suggestOffer } from "./choose-offer";
import { findBlockedIssues, findConflictingIssues, findOverlap } from "./conflicts";
import { ordersOptions } from "./declaration";
import { drawUpMenu } from "./menu";
import { buildProfiles, chanceOfAccepting, type Profile } from "./profile";
import type { Mediation, NoOverlap, Situation } from "./situation";

/** Enough to settle the overlap of any agenda that is small enough to enumerate. */
const OVERLAP_EFFORT = 300_000;

/** Asked before every round: what to table, and who may counter. */
export function mediate(situation: Situation): Mediation {
  const { fixed, settledOffer } = situation;
  const board = layOutBoard(situation.agenda);
  const profiles = buildProfiles(board, situation);
  const menu = drawUpMenu(board, profiles);

  const mayEnd = fixed && !settledOffer;
  const blocked = findBlockedIssues(board, profiles);
  if (mayEnd && blocked.length > 0) return noOverlap(blocked);
  const rules = profiles.flatMap(({ rule }) => rule ?? []);
  const overlap = rules.length > 0 ? findOverlap(menu, rules, { left: OVERLAP_EFFORT }) : "unknown";
  if (mayEnd && overlap === "none") return noOverlap(findConflictingIssues(board, menu, rules));

  const random = xoroshiro128plus(situation.seed);
  // The first numbers from neighbouring seeds are alike.
  random.jump();
  const groundwork: Groundwork = {
    board,
    menu,
    profiles,
    avoided: avoidedOptions(board, situation.avoid),
    starts: typeof overlap === "string" ? [] : [overlap],
    random,
  };
  const standing = settledOffer
    ? toPicks(board, settledOffer).filter((id) => id !== undefined)
    : chooseOffer(groundwork);
  const seat = handOutTurn(situation, profiles, standing);
  const suggestion = seat && blocked.length === 0 && suggestOffer(groundwork, seat, standing);
  return {
    kind: "offer",
    offer: settledOffer ?? toOffer(board, standing),
    mayCounter: seat?.handle,
    suggestedOffer: suggestion ? toOffer(board, suggestion) : undefined,
  };
}

function noOverlap(issues: readonly BoardIssue[]): NoOverlap {
  return { kind: "no_overlap", issues: issues.map(({ name }) => name) };
}

function avoidedOptions(board: Board, avoid: readonly Choice[]): Set<OptionId> {
  const ids = board.issues.flatMap((issue) => {
    const choices = avoid.filter((choice) => choice.issue === issue.name);
    return idsOf(
      issue,
      choices.map(({ option }) => option),
    );
  });
  return new Set(ids);
}

interface Claim {
  readonly profile: Profile;
  /** That it refuses the standing offer, and so uses the turn. */
  readonly risk: number;
  /** The rounds since it last had the turn, the coming one included. */
  readonly waited: number;
  /** The further rounds that it can be kept waiting. Infinite if the session ends first. */
  readonly patience: number;
}

/**
 * A counter teaches about one seat, and takes a round that could have taught about all. So it pays
 * until this many answers are in: for long with two seats, and hardly at all with twelve.
 */
const FEW_ANSWERS = 16;
/** A seat that has refused this many offers in a row is asked what it wants. */
const HOLDOUT_REFUSALS = 5;
/**
 * Seats can hold this many offers in mind, and find the deal in their reasoning, which the mediator
 * cannot read. It may be one that was refused before, and so one that only a seat can table.
 */
const FEW_OFFERS = 32;
/** The risk that is worth taking to be rid of a turn that is about to fall due. */
const MOST_RISK = 0.1;

/**
 * A counter takes the next round from the mediator, but shows what its author wants. So the turn
 * goes to a seat that will use it when there is much to learn, and otherwise to one that will not.
 */
function handOutTurn(
  situation: Situation,
  profiles: readonly Profile[],
  standing: Picks,
): Profile | undefined {
  const { rounds, roundsLeft, fixed, settledOffer } = situation;
  if (rounds.length === 0) return profiles[0];

  const window = profiles.length * (fixed ? 3 : 2);
  const claims = profiles.map((profile): Claim => {
    const waited =
      rounds.length - rounds.findLastIndex((round) => round.mayCounter === profile.handle);
    const patience = window - waited;
    const risk = 1 - chanceOfAccepting(profile, standing);
    return { profile, risk, waited, patience: patience < roundsLeft ? patience : Infinity };
  });
  const byRisk = claims.toSorted((a, b) => a.risk - b.risk);
  const owed = byRisk.filter(({ patience }) => patience < Infinity);

  const isEarly = rounds.length * profiles.length < FEW_ANSWERS;
  const offers = situation.agenda.reduce((count, { options }) => count * options.length, 1);
  const isWorthHearing = (claim: Claim): boolean => {
    if (isEarly && isStranger(claim) && claim.patience < Infinity) return true;
    if (settledOffer) return false;
    // On an open agenda only a seat can bring the option that nobody has thought of.
    return fixed && offers > FEW_OFFERS ? isHoldout(claim, profiles.length) : true;
  };
  const wishes = [
    ...byRisk.filter(isWorthHearing).sort((a, b) => b.risk * b.waited - a.risk * a.waited),
    ...owed.filter(({ risk, waited }) => risk < (MOST_RISK * waited) / window),
    undefined,
    ...owed,
  ];
  const index = wishes.findIndex((wish) => canAllWait(owed.filter((claim) => claim !== wish)));
  // Dropping a seat shortens the window, which can leave several turns overdue at once.
  const chosen = index < 0 ? owed.toSorted((a, b) => a.patience - b.patience)[0] : wishes[index];
  return chosen?.profile;
}

function isStranger({ profile, waited }: Claim): boolean {
  return waited > 1 && !profile.declaration.issues.some(ordersOptions);
}

function isHoldout({ profile: { votes }, waited }: Claim, seatCount: number): boolean {
  const refusals = votes.length - 1 - votes.findLastIndex(({ accepted }) => accepted);
  return refusals >= HOLDOUT_REFUSALS && waited > Math.max(HOLDOUT_REFUSALS, seatCount);
}

/** Whether each could still get its turn in time, one a round, starting with the round after. */
function canAllWait(claims: readonly Claim[]): boolean {
  return claims
    .map(({ patience }) => patience)
    .sort((a, b) => a - b)
    .every((patience, ahead) => patience > ahead);
}
