import { findBranch, worktreeOf } from "@/lib/git/find-workplace";
import { getTask } from "@/lib/modules/plan/contract";
import { plan } from "@/lib/transports/tools/plan-tool";
import type { ToolContext } from "@/lib/transports/tools/tool";
import { orFailure, type Site } from "./site";
import { describeTaskWorktree, findEvidence, findTaskWorktree } from "./task-evidence";

const IN_A_WORKTREE = ["next", "claim", "add", "done", "show"];

/** The `plan` tool for a door that has a checkout: it records and shows what git says of a task. */
export function planWithEvidence(findSite: () => Promise<Site>): typeof plan {
  const run: typeof plan.run = async (context, input) => {
    const { action, id, claim } = input;
    const needsGit = IN_A_WORKTREE.includes(action) && (action !== "add" || claim);
    if (!needsGit || !context.client.workplace) return plan.run(context, input);

    const [site, room] = [await findSite(), await context.room()];
    if (action === "show") {
      const result = await plan.run(context, input);
      const task = await orFailure((signal) =>
        site.hall.call(getTask, { room, id: id ?? "" }, { signal }),
      );
      const worktree = task instanceof Error ? undefined : await findTaskWorktree(site, task);
      return { ...result, worktree: worktree && describeTaskWorktree(worktree) };
    }

    const { evidence, warning } =
      action === "done" && id
        ? await findEvidence(site, { room, id }, context.handle())
        : { evidence: { branch: findBranch(worktreeOf(site.workplace)) }, warning: undefined };
    const call: ToolContext["call"] = (operation, fields, seatKey) =>
      context.call(
        operation,
        "branch" in operation.input.shape ? { ...fields, ...evidence } : fields,
        seatKey,
      );

    const result = await plan.run({ ...context, call }, input);
    return warning
      ? { ...result, warning: [result.warning, warning].filter(Boolean).join(" ") }
      : result;
  };
  return { ...plan, run };
}
