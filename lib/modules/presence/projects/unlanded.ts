import { type PlanContext, readPlan, setLanded } from "@/lib/modules/plan";
import { findRoom, findRooms } from "@/lib/modules/rooms";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import type { UnlandedTask } from "./project";

/** Each costs a forecast a question to git whenever the base moves. */
const MAX_UNLANDED = 100;

/** The latest done tasks, in these rooms, whose work the base is not known to have. */
export async function findUnlanded(
  context: PlanContext,
  names: readonly (string | null | undefined)[],
  grant: Grant | undefined,
): Promise<UnlandedTask[]> {
  const found = [];
  for (const name of new Set(names)) {
    const room = name && reachesRoom(grant, name) && (await findRoom(context, name));
    const tasks = room ? (await readPlan(context, room)).tasks : [];
    const unlanded = tasks.filter(
      ({ done, commit, landed }) => done && (commit ? !landed : landed === false),
    );
    found.push(...unlanded.map((task) => ({ ...task, room: name ?? "" })));
  }
  return found
    .sort((a, b) => (b.done_at ?? "").localeCompare(a.done_at ?? ""))
    .slice(0, MAX_UNLANDED)
    .map(({ room, uid, title, done_by, branch, commit, landed }) => ({
      room,
      uid,
      title,
      done_by,
      branch,
      commit,
      landed,
    }));
}

/** Passes on to the plans what git has said of their tasks' commits. */
export async function recordLanded(
  context: PlanContext,
  verdicts: readonly { commit: string; landed: boolean }[],
  grant: Grant | undefined,
): Promise<void> {
  if (verdicts.length === 0) return;
  for (const room of (await findRooms(context)).filter(({ name }) => reachesRoom(grant, name))) {
    for (const landed of [true, false]) {
      const commits = verdicts.filter((one) => one.landed === landed).map(({ commit }) => commit);
      if (commits.length > 0) await setLanded(context, room, commits, landed);
    }
  }
}
