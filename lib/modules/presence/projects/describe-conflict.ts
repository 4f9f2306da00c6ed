import { count, excerpt, quote } from "@/lib/platform/text/format";
import { isProse } from "@/lib/platform/text/is-prose";
import { listOf } from "@/lib/platform/text/list-of";
import { placeName } from "../presence";
import type { Checkout, Conflict, ConflictedFile, ConflictSide } from "./project";

const FILES_NAMED = 3;
const HUNKS_NAMED = 3;
const WITH_BASE = "Conflict: your branch ";

/** A detached head goes by its path, which is too long for a sentence. */
export function branchName(branch: string): string {
  return /^(\/|[a-z]:)/i.test(branch) ? placeName(branch) : branch;
}

export function describeSide({ branch, agents }: Pick<ConflictSide, "branch" | "agents">): string {
  const [name, holders] = [branchName(branch), agents.join(", ")];
  return holders && holders !== name ? `${name} (${holders})` : name;
}

/** Such as `cart.ts (total, lines 4-6)`. Lines are counted in the file of the side at `reader`. */
export function describeFiles(files: readonly ConflictedFile[], reader = 0): string {
  const named = files.slice(0, FILES_NAMED).map(({ path, kind, hunks }) => {
    const places = hunks.slice(0, HUNKS_NAMED).map(({ symbol, sides }, at) => {
      const lines = describeLines(sides[reader]);
      return symbol && symbol !== hunks[at - 1]?.symbol ? `${symbol}, ${lines}` : lines;
    });
    if (hunks.length > HUNKS_NAMED) places.push(`${hunks.length - HUNKS_NAMED} more`);
    const detail = places.join("; ") || (kind === "untried" || kind === "contents" ? "" : kind);
    return detail ? `${path} (${detail})` : path;
  });
  const more = files.length - FILES_NAMED;
  return listOf(more > 0 ? [...named, count(more, "more file")] : named);
}

/** The one with the most hunks, and code before a changelog or other prose. */
export function worstFile(files: readonly ConflictedFile[]): string {
  const weigh = ({ path, hunks }: ConflictedFile): number => (isProse(path) ? -1 : hunks.length);
  return files.toSorted((a, b) => weigh(b) - weigh(a))[0]?.path ?? "";
}

export function describeLines({ start = 1, count: lines = 0 } = {}): string {
  return lines > 1 ? `lines ${start}-${start + lines - 1}` : `line ${start}`;
}

/** For somebody who is on neither side. */
export function describeConflict(
  {
    sides,
    tried,
    files,
  }: Pick<Conflict, "tried" | "files"> & { sides: Pick<ConflictSide, "branch" | "agents">[] },
  reader = 0,
): string {
  const both = listOf(sides.map(describeSide));
  return tried
    ? `${both} conflict in ${describeFiles(files, reader)}.`
    : `${both} both change ${describeFiles(files)}. Not tried by git.`;
}

/** A task as a notice names it. */
export interface HeldTask {
  readonly uid?: string;
  readonly title: string;
}

/** Whether a notice is that of a conflict between the reader's branch and the base. */
export function isOfBaseConflict(notice: string): boolean {
  return notice.startsWith(WITH_BASE);
}

/** What one agent is told: who, where, and the ways out. */
export function explainConflict(
  { sides, tried, files, agent_ids, room }: Conflict,
  agentId: string,
  taskOf: (agentId: string) => HeldTask | undefined,
): string {
  const reader = sides[0]?.agents.includes(agentId) ? 0 : 1;
  const [own, other] = reader === 0 ? sides : sides.toReversed();
  if (!own || !other) return "";

  const where = describeFiles(files, reader);
  if (other.worktree === null) {
    const verdict = tried
      ? `conflicts with ${other.branch} in ${where}`
      : `and ${other.branch} both change ${where}, not tried by git`;
    return `${WITH_BASE}${verdict}. Commit, run mycelium sync, and resolve it while it is small.`;
  }

  const others = other.agents.filter((agent) => agent !== agentId);
  const [peer] = others;
  const task = peer === undefined ? undefined : taskOf(peer);
  const branch = branchName(other.branch);
  const about = [branch !== peer && branch, task && `on “${excerpt(task.title, 60)}”`].filter(
    Boolean,
  );
  const holders = listOf(others) + (about.length > 0 ? ` (${about.join(", ")})` : "");
  const who = peer ? holders : `the branch ${branch}`;

  const ownTask = taskOf(agentId)?.uid;
  // Both agents are given the same command, so that whoever runs it second just joins.
  const topic = quote(`Conflict in ${worstFile(files)}`);
  const seats = agent_ids
    .toSorted()
    .map((name) => name.replaceAll(",", "\\,"))
    .join(",");
  const ways = [
    tried &&
      `If it is small, go on: the second to land resolves it. See theirs: mycelium peek ${quote(peer ?? other.branch)} ${quote(worstFile(files))}`,
    ownTask &&
      task?.uid &&
      `Or go second: mycelium plan task edit ${ownTask} --also-after ${task.uid}`,
    peer &&
      `${tried ? "Or settle" : "Settle"} it: mycelium session create --join --topic ${topic} --expect ${quote(seats)} -m "<your way out>"${room ? ` -r ${quote(room)}` : ""}`,
  ];
  const news = tried
    ? `Conflict: git cannot merge your work with that of ${who}, in ${where}.`
    : `Possible conflict, not tried by git: you and ${who} both change ${where}.`;
  return [news, ...ways.filter(Boolean)].join("\n");
}

/** Such as `2 ahead, 3 uncommitted`. Empty for a worktree that is level with the base. */
export function describeCheckout({
  under_way: underWay,
  ahead,
  behind,
  uncommitted,
}: Omit<Checkout, "branch" | "state">): string {
  const parts = [
    underWay && `${underWay} under way`,
    ahead > 0 && `${ahead} ahead`,
    behind > 0 && `${behind} behind`,
    uncommitted > 0 && `${uncommitted} uncommitted`,
  ];
  return parts.filter(Boolean).join(", ");
}
