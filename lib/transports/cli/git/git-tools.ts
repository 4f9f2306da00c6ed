import * as z from "zod";
import { CliError } from "@/lib/agent-clients/errors";
import type { NamedIdentity } from "@/lib/agent-clients/identity/identify";
import { findHallUrl } from "@/lib/agent-clients/reach/find-hall-url";
import { findToken } from "@/lib/agent-clients/reach/find-token";
import { findDefaultRoom } from "@/lib/agent-clients/state/room-binding";
import { findWorkplace } from "@/lib/git/find-workplace";
import { GitError } from "@/lib/git/run-git";
import { listPresences } from "@/lib/modules/presence/contract";
import type { Environment } from "@/lib/platform/config/paths";
import { HallError } from "@/lib/platform/errors/hall-error";
import { singleLine } from "@/lib/platform/operations/fields";
import { createClient } from "@/lib/transports/client/client";
import {
  defineTool,
  type Tool,
  type ToolContext,
  type ToolResult,
} from "@/lib/transports/tools/tool";
import { describeConflicts, describeWorktrees } from "./describe-forecast";
import { describeRest, peekAt } from "./peek-at";
import { planWithEvidence } from "./plan-with-evidence";
import { runForecast } from "./run-forecast";
import { askHall, findWorktreeOf, openSite, orFailure, type Site, toSite } from "./site";

/** The worktree in which an agent last worked, which need not be where its MCP server was started. */
export async function findAgentSite(
  env: Environment,
  { handle, workplace }: NamedIdentity,
  room?: string,
): Promise<Site> {
  const baseUrl = await findHallUrl(env);
  const hall = createClient({ baseUrl, token: findToken(env, baseUrl) });
  const started = toSite({ env, workplace, hall, room: room ?? findDefaultRoom(env, workplace) });

  const known = await askHall(started);
  // Outside its own tools, an agent must not hear that git is missing or misconfigured.
  const repository = await openSite(started).catch(() => undefined);
  const worktree =
    known instanceof Error || !repository ? undefined : findWorktreeOf(handle, known, repository);
  return worktree ? toSite({ ...started, workplace: findWorkplace(worktree.path) }) : started;
}

/** Adds the tools that need a checkout, and so are offered only over stdio. */
export function withGitTools(tools: readonly Tool[], findSite: () => Promise<Site>): Tool[] {
  const inCheckout = async (
    context: ToolContext,
    work: (site: Site) => Promise<ToolResult>,
  ): Promise<ToolResult> => {
    try {
      // The call is a sighting like any other, and brings the agent's notices.
      await orFailure(() => context.call(listPresences, { brain: context.client.workplace?.root }));
      return await work(await findSite());
    } catch (error) {
      const isRefusal = error instanceof GitError || error instanceof CliError;
      throw isRefusal ? new HallError("invalid", error.message) : error;
    }
  };

  const forecast = defineTool({
    name: "forecast",
    description: "Which worktrees will conflict in git, uncommitted work included.",
    input: z.object({}),
    effect: "reads",
    run: (context) =>
      inCheckout(context, async (site) => {
        const view = await runForecast(site);
        const warnings = view.warnings.length > 0 ? view.warnings : undefined;
        return { worktrees: describeWorktrees(view), conflicts: describeConflicts(view), warnings };
      }),
  });

  const peek = defineTool({
    name: "peek",
    description: "Another agent's diff so far.",
    input: z.object({
      agent: singleLine(1024).describe("Or a branch"),
      paths: z.array(singleLine(1024)).max(100).optional(),
    }),
    effect: "reads",
    run: (context, { agent, paths = [] }) =>
      inCheckout(context, async (site) => {
        const view = await peekAt(site, agent, paths);
        return { branch: view.branch, diff: view.diff, detail: describeRest(view) };
      }),
  });

  const plan = planWithEvidence(findSite);
  return [...tools.map((tool) => (tool.name === plan.name ? plan : tool)), forecast, peek];
}
