import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import {
  type Board,
  type BoardIssue,
  idsOf,
  layOutBoard,
  type OptionId,
  toOffer,
  toPicks,
} from "./board";
import { chooseOffer, type Groundwork, suggestOffer } from "./choose-offer";
import { findBlockedIssues, findConflictingIssues } from "./conflicts";
import { drawUpMenu } from "./menu";
import { findOverlap } from "./overlap";
import { buildProfiles } from "./profile";
import type { Choice, Mediation, NoOverlap, Situation } from "./situation";
import { handOutTurn } from "./turn";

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
