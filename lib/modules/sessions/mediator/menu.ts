import type { Board, OptionId } from "./board";
import type { Profile } from "./profile";

/** The options that may be tabled, issue by issue. */
export type Menu = readonly (readonly OptionId[])[];

/**
 * The options that no seat lists under `never`. Where an issue has none, an open agenda must still
 * carry an offer for seats to counter, so the options with the fewest objectors stand in.
 */
export function drawUpMenu(board: Board, profiles: readonly Profile[]): Menu {
  return board.issues.map(({ ids }) => {
    const objectors = ids.map((id) => countObjectors(id, profiles));
    const fewest = Math.min(...objectors);
    return ids.filter((_, place) => objectors[place] === fewest);
  });
}

export function countObjectors(option: OptionId, profiles: readonly Profile[]): number {
  return profiles.filter(({ declaration }) => declaration.never.has(option)).length;
}
