import type { Environment } from "@/lib/platform/config/paths";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import type { NOTICES_HEADER } from "@/lib/platform/operations/identity-headers";
import type { NamedIdentity } from "../identity/identify";
import { findToken } from "../reach/find-token";
import { nodeFetch } from "../reach/node-fetch";

// The typed client loads zod, which takes longer than the hook may. The types keep these in step.
const NOTICES: typeof NOTICES_HEADER = "x-mycelium-notices";

const PATIENCE_MS = 1500;

export interface Caller {
  readonly env: Environment;
  readonly hallUrl: string;
  readonly identity: NamedIdentity;
}

export interface Call<Op extends Operation> {
  readonly method: "GET" | "POST";
  /** With the operation's `{fields}`, which are filled from the input. */
  readonly path: string;
  readonly input: InputOf<Op>;
  /** Some are given once, so ask only to pass them on. */
  readonly wantsNotices?: boolean;
  readonly patienceMs?: number;
}

/** The Hall answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export async function callHall<Op extends Operation>(
  { env, hallUrl, identity }: Caller,
  { method, path, input, wantsNotices, patienceMs = PATIENCE_MS }: Call<Op>,
): Promise<{ output: OutputOf<Op>; notices: string[] }> {
  const fields = Object.entries(input).filter(([name]) => !path.includes(`{${name}}`));
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(input[name])));
  const given = fields.flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  const query = method === "GET" ? `?${new URLSearchParams(given)}` : "";

  const token = findToken(env, hallUrl);
  const answer = await nodeFetch(hallUrl + filled + query, {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      "content-type": "application/json",
      ...headersOf(identity),
      ...(wantsNotices && identity.takesNotices && { [NOTICES]: "wanted" }),
    },
    body: method === "GET" ? undefined : JSON.stringify(Object.fromEntries(fields)),
    signal: AbortSignal.timeout(Math.max(patienceMs, Number(env.MYCELIUM_HOOK_TIMEOUT_MS) || 0)),
  });

  const output = answer.status === 204 ? undefined : await answer.json();
  if (!answer.ok) throw new Refusal(answer.status, (output as { detail: string }).detail);
  const notices = JSON.parse(decodeURIComponent(answer.headers.get(NOTICES) ?? "[]")) as string[];
  return { output: output as OutputOf<Op>, notices };
}

function headersOf({ handle, host, instance, workplace }: NamedIdentity): Record<string, string> {
  const values = {
    "x-mycelium-door": "hook",
    "x-agent-id": handle,
    "x-agent-host": host,
    "x-agent-instance": instance,
    "x-agent-root": workplace?.root,
    "x-agent-caller-root": workplace?.callerRoot,
    "x-agent-project": workplace?.projectId,
  };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value ? [[name, encodeURIComponent(value)]] : [],
    ),
  );
}
