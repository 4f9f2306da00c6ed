import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { findMemory, reviseMemory, supersedeMemory } from "@/lib/modules/memory";
import { flagOutdatedTasks } from "@/lib/modules/plan";
import type { Room } from "@/lib/modules/rooms";
import { foldName } from "@/lib/platform/text/names";
import type { Pair } from "../agenda/agenda";
import type { SessionsContext } from "../service";
import { link, plain } from "./markdown";

/** A row of a decision record's table whose choice still holds. */
const CHOICE = /^\| ((?:[^|\\\n]|\\.)+) \| \*\*((?:[^|\\\n]|\\.)+)\*\* \|/gm;

/**
 * Brings an earlier record on the same topic up to date with a new agreement. It is superseded once
 * each of its issues has been agreed again. Until then, only the choices that changed are struck out.
 */
export async function supersedeEarlier(
  context: SessionsContext,
  room: Room,
  key: string,
  successor: string,
  choices: readonly Pair[],
): Promise<void> {
  const earlier = await findMemory(context, room, key);
  if (!earlier || earlier.superseded) return;

  const agreed = new Map(choices.map((pair) => [foldName(plain(pair[0])), pair]));
  const changeOf = (issue = "", chosen = ""): Pair | undefined => {
    const pair = agreed.get(foldName(issue));
    return pair && foldName(plain(pair[1])) !== foldName(chosen) ? pair : undefined;
  };
  const rows = [...earlier.content_text.matchAll(CHOICE)];
  const changed = rows.flatMap(([, issue, chosen]) => changeOf(issue, chosen)?.[0] ?? []);

  const supersession = { key, successor, author: MEDIATOR_HANDLE };
  if (changed.length > 0) await flagOutdatedTasks(context, room, supersession, changed);

  if (rows.length > 0 && rows.every(([, issue = ""]) => agreed.has(foldName(issue)))) {
    return supersedeMemory(context, room, supersession);
  }
  await reviseMemory(context, room, key, MEDIATOR_HANDLE, (body) =>
    body?.replace(CHOICE, (row, issue: string, chosen: string) => {
      const [, now] = changeOf(issue, chosen) ?? [];
      if (now === undefined) return row;
      return `| ${issue} | ~~${chosen}~~ superseded by ${link(plain(now), key, successor)} |`;
    }),
  );
}
