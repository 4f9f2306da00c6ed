import { listOf } from "@/lib/platform/text/list-of";
import { type Collision, placeName, type Presence } from "./presence";

const PATHS_SHOWN = 3;

const VERDICTS = {
  clean: "So far git merges their changes cleanly.",
  conflict: "Git cannot merge their changes.",
  untried: "This is not tried by git.",
};

/** Who and where, and what is at risk if that is not plain. `presences` say what each one did. */
export function describeCollision(
  collision: Collision,
  presences: readonly Presence[] = [],
): string {
  const agents = listOf(collision.agent_ids);
  const project = placeName(collision.brain_root);
  if (collision.reason === "declared_overlap") {
    const places = collision.merge === "untried" ? "clones" : "worktrees";
    const verdict = collision.merge ? ` ${VERDICTS[collision.merge]}` : "";
    return `${agents} are in separate ${places} of ${project}, but both touch ${somePaths(collision.paths)}.${verdict}`;
  }
  const worktree = collision.caller_root
    ? `the worktree ${placeName(collision.caller_root)} of ${project}`
    : `the main checkout of ${project}`;
  const roomWriters = presences
    .filter(({ agent_id: id }) => collision.agent_ids.includes(id))
    .filter(
      ({ mutation, working_set: paths }) =>
        mutation.observed === "room" && !mutation.declared_intent && !paths?.length,
    )
    .map(({ agent_id: id }) => id);

  if (roomWriters.length > 0) {
    const who =
      roomWriters.length === collision.agent_ids.length
        ? "they have"
        : `${listOf(roomWriters)} ${roomWriters.length > 1 ? "have" : "has"}`;
    return `${agents} share ${worktree}. So far ${who} only written to memory or the plan, and reported no edits.`;
  }

  const risk = collision.separate_files
    ? " The files that they named do not overlap, but they still share one git index, one commit and one test run."
    : "";
  return `${agents} are ${collision.agent_ids.length > 2 ? "all" : "both"} writing from ${worktree}.${risk}`;
}

/** What was seen of one agent, as a phrase that follows its name. */
export function describeSignal({ mutation, working_set, checkout }: Presence): string {
  const edited = working_set?.length ? `edited files (${somePaths(working_set)})` : "edited files";
  const seen = [
    mutation.observed === "edit" && edited,
    mutation.observed_at_ms != null &&
      mutation.observed !== "edit" &&
      "wrote to memory or the plan",
    mutation.declared_intent && `declared “${mutation.declared_intent}”`,
  ].filter((phrase) => typeof phrase === "string");
  if (seen.length > 0) return seen.join(" and ");
  return checkout?.ahead || checkout?.uncommitted
    ? "has changes in its worktree"
    : "has reported no edits";
}

/** Both of the above, for an agent or a terminal. */
export function explainCollision(collision: Collision, presences: readonly Presence[]): string {
  const signals = presences
    .filter((presence) => collision.agent_ids.includes(presence.agent_id))
    .map((presence) => `${presence.agent_id} ${describeSignal(presence)}`);
  return `${describeCollision(collision, presences)} Seen: ${signals.join("; ")}.`;
}

function somePaths(paths: readonly string[] = []): string {
  const more = paths.length - PATHS_SHOWN;
  return (
    listOf([...paths.slice(0, PATHS_SHOWN), ...(more > 0 ? [`${more} more`] : [])]) ||
    "the same files"
  );
}
