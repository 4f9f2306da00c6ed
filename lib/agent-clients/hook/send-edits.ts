import type { MAX_WORKING_SET, reportEdits } from "@/lib/modules/presence/contract";
import type { Environment } from "@/lib/platform/config/paths";
import type { InputOf } from "@/lib/platform/operations/define";
import type { NOTICES_HEADER } from "@/lib/platform/operations/identity-headers";
import type { NamedIdentity } from "../identity/identify";
import { findHallUrl } from "../reach/find-hall-url";
import { findToken } from "../reach/find-token";
import { nodeFetch } from "../reach/node-fetch";
import type { Edits } from "./read-event";

// The typed client loads zod, which takes longer than the hook may. The types keep these in step.
const NOTICES: typeof NOTICES_HEADER = "x-mycelium-notices";
const MOST_PATHS: typeof MAX_WORKING_SET = 200;

const PATIENCE_MS = 1500;

/** Resolves to the notices for the agent. Some are given once, so ask only to pass them on. */
export async function sendEdits(
  env: Environment,
  { handle, host = "", workplace: project }: NamedIdentity,
  { workplace, paths }: Edits,
  wantsNotices: boolean,
): Promise<string[]> {
  const input: InputOf<typeof reportEdits> = {
    agent_id: handle,
    root: workplace.root,
    caller_root: workplace.callerRoot,
    project_id: project?.projectId,
    paths: paths.slice(0, MOST_PATHS),
  };
  const hallUrl = await findHallUrl(env);
  const token = findToken(env, hallUrl);
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    "content-type": "application/json",
    "x-mycelium-door": "hook",
    "x-agent-id": encodeURIComponent(handle),
    "x-agent-host": encodeURIComponent(host),
    ...(wantsNotices && { [NOTICES]: "wanted" }),
  };
  const answer = await nodeFetch(`${hallUrl}/api/presences/edits`, {
    method: "POST",
    headers,
    body: JSON.stringify(input),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const body = JSON.stringify(await answer.json());
  if (!answer.ok) throw new Error(`The Hall refused the report. ${body}`);
  return JSON.parse(decodeURIComponent(answer.headers.get(NOTICES) ?? "[]")) as string[];
}
