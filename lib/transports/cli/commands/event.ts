import { type Command, InvalidArgumentError, Option } from "commander";
import {
  answerOf,
  eventOf,
  type EventStatus,
  getMessage,
  LEDGER_KINDS,
  listMessages,
  type Message,
  messageQueryFields,
  postMessage,
  setEventStatus,
} from "@/lib/modules/messages/contract";
import { ago, columns, excerpt } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { toAmount, toNumber } from "../input/flags";
import { parseJsonObject } from "../input/read-mapping";
import { textOrInput } from "../input/read-text";
import { describeDated, shortId, warnOf } from "../views/describe-message";

interface Reference {
  readonly type: string;
  readonly ref: string;
}

interface PostOptions {
  readonly kind: string;
  readonly to?: string;
  readonly ttl?: number;
  readonly payload?: string;
  readonly ref?: Reference[];
  readonly idempotencyKey?: string;
}

interface ListOptions {
  readonly kind?: string;
  readonly status?: EventStatus | "unresolved";
  readonly since?: string;
  readonly limit: number;
}

const ROW_CHARACTERS = 200;

export function addTo(program: Command): void {
  const event = program.command("event").description("actions, concerns and outside happenings");
  event
    .command("post [text]")
    .description("post an event; an action or a concern stays open until it is resolved")
    .option("-k, --kind <kind>", "action, concern, source_event or one of your own", "action")
    .option("--to <handle>", "whom it is for: an agent, or owner")
    .option("--ttl <seconds>", "have it expire", toAmount)
    .option("--payload <json>", "structured details")
    .option("--ref <type:ref>", "its source, such as pr:org/repo#48; repeatable", references)
    .option("--idempotency-key <key>", "post it once, however often this is run")
    .action(action(post));
  const statuses = messageQueryFields.status.unwrap().options;
  event
    .command("ls")
    .alias("list")
    .description("list events, newest first")
    .option("-k, --kind <kind>", "only this kind")
    .addOption(new Option("-s, --status <status>", "only this status").choices(statuses))
    .option("--since <time>", "an ISO time, or epoch seconds or milliseconds")
    .option("-n, --limit <n>", "how many", toNumber, 30)
    .action(action(list));
  event.command("show <id>").description("show one event or message, whole").action(action(show));

  event
    .command("start <id>")
    .description("mark an action or a concern as in progress")
    .action(action((cli, id: string) => move(cli, id, "in_progress")));
  event
    .command("resolve <id>")
    .description("close an action or a concern")
    .action(action((cli, id: string) => move(cli, id, "resolved")));
}

function references(text: string, earlier: readonly Reference[] = []): Reference[] {
  const [, type, ref] = /^(\w+):(.+)$/.exec(text) ?? [];
  if (type && ref) return [...earlier, { type, ref }];
  throw new InvalidArgumentError("Write pr, commit, issue, page or message, a colon, and the ref.");
}

async function post(cli: Cli, text: string | undefined, options: PostOptions): Promise<void> {
  const { kind, to, ttl, payload, ref, idempotencyKey } = options;
  const input = {
    room: cli.room,
    sender_handle: cli.handle,
    recipient_handle: to,
    message_type: "event" as const,
    content: (await textOrInput(text, "event's text")).trimEnd(),
    metadata: {
      kind,
      ttl_seconds: ttl,
      payload: payload === undefined ? undefined : parseJsonObject(payload, "--payload"),
      provenance: ref,
    },
  };
  const message = await cli.client.call(postMessage, input, { identity: { idempotencyKey } });
  const id = shortId(message);

  warnOf(message);
  cli.show(message, [
    `Posted ${kind} ${id}.`,
    LEDGER_KINDS.includes(kind) && `To close it: ${cli.command(`event resolve ${id}`)}`,
  ]);
}

async function list(cli: Cli, { kind, status, since, limit }: ListOptions): Promise<void> {
  const query = { message_type: "event", kind, status, since, limit };
  const page = await cli.client.call(listMessages, { room: cli.room, ...query });
  const older = page.total - page.messages.length;
  cli.show(page, [
    ...columns(page.messages.map(toRow)),
    page.total === 0 && "No such events.",
    page.messages.some(({ content }) => content.length > ROW_CHARACTERS) &&
      `To read one whole: ${cli.command("event show ID")}`,
    older > 0 && `(${older} older; raise --limit to see them)`,
  ]);
}

async function show(cli: Cli, id: string): Promise<void> {
  const message = await cli.client.call(getMessage, { room: cli.room, id });
  const answer = answerOf(message);

  cli.show(message, [
    describeDated(message),
    answer && `${answer.by} answered: ${oneLine(answer.text)}`,
  ]);
}

async function move(cli: Cli, id: string, status: EventStatus): Promise<void> {
  const message = await cli.client.call(setEventStatus, { room: cli.room, id, status });
  cli.show(message, columns([toRow(message)]));
}

function toRow(message: Message): string[] {
  const { kind = "", status } = eventOf(message) ?? {};
  const { sender_handle: sender, created_at: at, content } = message;
  return [shortId(message), kind, status ?? "", sender, ago(at), excerpt(content, ROW_CHARACTERS)];
}
