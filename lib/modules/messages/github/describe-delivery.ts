import * as z from "zod";
import { parseInput } from "@/lib/platform/operations/parse-input";
import type { EventMetadata } from "../message";

export interface SourceEvent {
  readonly content: string;
  readonly payload: Record<string, unknown>;
  readonly provenance: NonNullable<EventMetadata["provenance"]>;
}

const url = z.string().nullish();

const delivery = z.object({
  repository: z.object({ full_name: z.string() }),
  sender: z.object({ login: z.string() }).nullish(),
});

const numbered = z.object({
  number: z.int(),
  title: z.string(),
  html_url: url,
  merged: z.boolean().nullish(),
});

const pullRequestSchema = delivery.extend({ action: z.string(), pull_request: numbered });

const issueSchema = delivery.extend({ action: z.string(), issue: numbered });

const pushSchema = delivery.extend({
  ref: z.string(),
  after: z.string().optional(),
  created: z.boolean().optional(),
  deleted: z.boolean().optional(),
  forced: z.boolean().optional(),
  commits: z.array(z.unknown()).default([]),
  head_commit: z.object({ id: z.string(), message: z.string(), url }).nullish(),
});

const workflowRunSchema = delivery.extend({
  action: z.string(),
  workflow_run: z.object({
    id: z.number(),
    name: z.string().nullish(),
    head_branch: z.string().nullish(),
    head_sha: z.string().optional(),
    conclusion: z.string().nullish(),
    html_url: url,
  }),
});

/** Undefined for a kind of delivery, such as `ping`, that a room has no use for. */
export function describeDelivery(kind: string, body: unknown): SourceEvent | undefined {
  switch (kind) {
    case "pull_request": {
      const event = parseDelivery(pullRequestSchema, body);
      const isMerge = event.action === "closed" && event.pull_request.merged;
      return describeNumbered("pr", isMerge ? "merged" : event.action, event.pull_request, event);
    }
    case "issues": {
      const event = parseDelivery(issueSchema, body);
      return describeNumbered("issue", event.action, event.issue, event);
    }
    case "push":
      return describePush(parseDelivery(pushSchema, body));
    case "workflow_run":
      return describeWorkflowRun(parseDelivery(workflowRunSchema, body));
    default:
      return undefined;
  }
}

/** Only the fields in use are held to our input rules; the rest of a delivery may be anything. */
function parseDelivery<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  return parseInput(schema, schema.safeParse(body).data ?? body);
}

function describeNumbered(
  type: "pr" | "issue",
  action: string,
  { number, title, html_url }: z.infer<typeof numbered>,
  event: z.infer<typeof delivery>,
): SourceEvent {
  const ref = `${event.repository.full_name}#${number}`;
  const noun = type === "pr" ? "Pull request" : "Issue";
  return {
    content: `${noun} ${ref} ${action.replaceAll("_", " ")}: ${title}`,
    payload: { ...commonPayload(`${type}_${action}`, event), number, title },
    provenance: [{ type, ref, url: html_url }],
  };
}

function describePush(event: z.infer<typeof pushSchema>): SourceEvent {
  const repository = event.repository.full_name;
  const name = event.ref.replace(/^refs\/(heads|tags)\//, "");
  const isTag = event.ref.startsWith("refs/tags/");
  const commits = event.commits.length;
  const head = event.head_commit;
  const sha = head?.id ?? event.after;
  const payload = { ...commonPayload("push", event), ref: event.ref, commits };
  if (event.deleted || !sha) {
    const provenance = [{ type: "page" as const, ref: `${repository}:${name}` }];
    return {
      content: `${isTag ? "Tag " : ""}${name} deleted in ${repository}`,
      payload,
      provenance,
    };
  }

  const subject = head ? `: ${head.message.split("\n", 1)[0]?.slice(0, 200).toWellFormed()}` : "";
  return {
    content: `${describeMove(event, name, isTag)} in ${repository}${subject}`,
    payload,
    provenance: [{ type: "commit", ref: `${repository}@${sha}`, url: head?.url }],
  };
}

/** GitHub lists no commits for a tag, a branch made at a known commit, or one that was set back. */
function describeMove(
  { commits, created, forced }: z.infer<typeof pushSchema>,
  name: string,
  isTag: boolean,
): string {
  if (isTag) return `Tag ${name} ${forced ? "moved" : "pushed"}`;
  if (commits.length === 0) return `Branch ${name} ${created ? "created" : "moved"}`;

  const count = commits.length === 1 ? "1 commit" : `${commits.length} commits`;
  return `${count} ${forced ? "force-pushed" : "pushed"} to ${name}`;
}

function describeWorkflowRun(event: z.infer<typeof workflowRunSchema>): SourceEvent {
  const repository = event.repository.full_name;
  const { id, name, head_branch, head_sha, conclusion, html_url } = event.workflow_run;
  const where = head_branch ? `${head_branch} in ${repository}` : repository;
  const state = (conclusion ?? event.action).replaceAll("_", " ");
  return {
    content: `Workflow ${name ?? id} on ${where}: ${state}`,
    payload: { ...commonPayload(`workflow_run_${event.action}`, event), name, conclusion },
    provenance: [
      { type: "page", ref: `${repository}/actions/runs/${id}`, url: html_url },
      ...(head_sha ? [{ type: "commit" as const, ref: `${repository}@${head_sha}` }] : []),
    ],
  };
}

function commonPayload(
  event: string,
  { repository, sender }: z.infer<typeof delivery>,
): SourceEvent["payload"] {
  return { source: "github", event, repository: repository.full_name, actor: sender?.login };
}
