import { worktreeOf } from "@/lib/git/find-workplace";
import type { listPresences, Presence } from "@/lib/modules/presence/contract";
import { quote } from "@/lib/platform/text/format";
import { StateFile } from "../state/state-file";
import { callHall } from "./call-hall";
import type { Edits } from "./locate-edits";
import type { Run } from "./run-hook";

/** A client cuts a hook's output at about 10,000 characters. */
const MOST_SHOWN = 3;

/** Why this edit is refused: others are changing its files. Each file is refused only once. */
export async function guardEdits(run: Run, edits: Edits): Promise<string | undefined> {
  const worktree = worktreeOf(edits.workplace);
  // A sub-agent has not read what its parent was shown, nor the other way round.
  const agent = [run.identity.handle, run.event.subAgentId ?? ""];
  const refusalOf = (file: string): StateFile<{ isMade: true }> =>
    new StateFile(run.env, "refusals", [...agent, worktree, file]);
  const files = edits.paths.filter((file) => !refusalOf(file).read().isMade);
  if (files.length === 0) return undefined;

  const others = await listOthers(run, edits);
  const found: string[] = [];
  for (const file of files) {
    const changes = await describeChanges(run, worktree, file.replaceAll("\\", "/"), others);
    if (changes.length > 0) await refusalOf(file).write({ isMade: true });
    found.push(...changes);
  }
  if (found.length === 0) return undefined;

  return [
    "Mycelium Hall held this edit back, once. Fit it to the changes below, or send it again as it is, and it will go through.",
    ...found.slice(0, MOST_SHOWN),
    ...found.slice(MOST_SHOWN).map((change) => change.split("\n", 1)[0]),
  ].join("\n\n");
}

/** Git alone knows most of it, so the guard works with the Hall down. */
async function listOthers(run: Run, { workplace }: Edits): Promise<Presence[]> {
  const answer = await callHall<typeof listPresences>(run, {
    method: "GET",
    path: "/api/presences",
    input: { brain: workplace.root },
  }).catch(() => undefined);
  return answer?.output.presences.filter(({ agent_id }) => agent_id !== run.identity.handle) ?? [];
}

async function describeChanges(
  { env, identity }: Run,
  worktree: string,
  file: string,
  others: readonly Presence[],
): Promise<string[]> {
  const { othersChanging, changedHere } = await import("@/lib/git/others-changing");
  const agentsIn = (folder: string): Presence[] =>
    others.filter((one) => one.host === identity.host && (one.caller_root ?? one.root) === folder);
  const namesOf = (agents: readonly Presence[]): string =>
    agents.map(({ agent_id }) => agent_id).join(", ");

  const elsewhere = (await othersChanging(env, worktree, file)).map((other) => {
    const side = other.branch ?? other.worktree;
    const who = namesOf(agentsIn(other.worktree)) || "Somebody";
    const peek = `mycelium peek ${quote(side)} ${quote(file)}`;
    return `${who} is changing ${file} on ${side} (${peek}):\n${other.diff.trimEnd()}`;
  });

  // In one checkout git cannot say whose lines are whose, so the Hall's record of edits does.
  const beside = agentsIn(worktree).filter((one) => one.working_set?.includes(file));
  const diff = beside.length > 0 && (await changedHere(env, worktree, file));
  if (!diff) return elsewhere;

  return [
    `${namesOf(beside)} is changing ${file} in this checkout:\n${diff.trimEnd()}`,
    ...elsewhere,
  ];
}
