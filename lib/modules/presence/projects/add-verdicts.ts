import type { Collision, Presence } from "../presence";
import type { Checkout, Clone, Conflict } from "./project";

type Worktree = Clone["worktrees"][number];

function worktreeOf(
  presence: Presence | undefined,
  clones: readonly Clone[],
): Worktree | undefined {
  return clones
    .filter(
      ({ root, host }) => root === presence?.root && (!presence.host || presence.host === host),
    )
    .flatMap(({ worktrees }) => worktrees)
    .find(({ path }) => path === (presence?.caller_root ?? presence?.root));
}

export function checkoutOf(presence: Presence, clones: readonly Clone[]): Checkout | undefined {
  const worktree = worktreeOf(presence, clones);
  if (!worktree) return undefined;
  const { branch, state, under_way, ahead, behind, uncommitted } = worktree;
  return { branch, state, under_way, ahead, behind, uncommitted: uncommitted.length };
}

/** Adds what git has said of an overlap. It has said "clean" only if it saw both change those paths. */
export function withVerdict(
  collision: Collision,
  presences: readonly Presence[],
  { clones, conflicts }: { clones: readonly Clone[]; conflicts: readonly Conflict[] },
): Collision {
  if (collision.reason !== "declared_overlap" || collision.merge) return collision;
  const pair = collision.agent_ids.map((id) =>
    worktreeOf(
      presences.find(({ agent_id }) => agent_id === id),
      clones,
    ),
  );

  const conflict = conflicts.find(({ sides }) =>
    pair.every((one) => one && sides.some(({ worktree }) => worktree === one.path)),
  );
  if (conflict) return conflict.tried ? { ...collision, merge: "conflict" } : collision;
  const wasTried = pair.every((one) => collision.paths?.every((path) => one?.files.includes(path)));
  return wasTried ? { ...collision, merge: "clean" } : collision;
}
