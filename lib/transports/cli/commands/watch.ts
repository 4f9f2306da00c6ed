import type { Command } from "commander";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { type StreamItem, streamRoom } from "@/lib/host/contract";
import { describeLine, getNegotiation, type LineView } from "@/lib/modules/sessions/contract";
import { oneLine } from "@/lib/platform/text/one-line";
import { followStream } from "@/lib/transports/client/follow-stream";
import { action, type Cli } from "../cli";
import { describeMessage } from "../views/describe-message";
import { describeStanding } from "../views/describe-session";

export function addTo(program: Command): void {
  program
    .command("watch [room]")
    .description("follow a room's messages, changes and negotiations until Ctrl-C")
    .action(action(watch));
}

async function watch(cli: Cli, named: string | undefined): Promise<void> {
  const room = named ?? cli.room;
  const status = await cli.client.call(getNegotiation, { room });
  if (status.active && status.session) printAside(describeStanding(status.session, status));

  const stopped = new AbortController();
  let lastTick: string | undefined;
  const heard = new Set<string>();
  const onItem = (item: StreamItem): void => {
    const text = describeNewLines(item, heard) ?? describeItem(item);
    // Every seat gets its own tick, and they all read the same.
    const isTick = "message_type" in item && item.message_type === "coordination_tick";
    const isRepeat = isTick && text === lastTick;
    lastTick = isTick ? text : undefined;
    cli.show(item, text && !isRepeat ? `${new Date().toTimeString().slice(0, 8)}  ${text}` : "");
    if ("type" in item && item.type === "room_deleted") stopped.abort();
  };

  let wasConnected: boolean | undefined;
  const onConnection = (isConnected: boolean): void => {
    if (isConnected === wasConnected) return;
    wasConnected = isConnected;
    printAside(isConnected ? `Watching ${room}.` : "The connection dropped. Reconnecting.");
  };

  const following = { signal: stopped.signal, onItem, onConnection };
  await followStream(cli.client, streamRoom, { room }, following);
  throw new CliError(`The room ${room} was deleted.`);
}

/** Each item of talk holds the whole thread. */
function describeNewLines(item: StreamItem, heard: Set<string>): string | undefined {
  if (!("type" in item) || item.type !== "room.talk") return undefined;
  const lines = (item.thread as LineView[]).filter(({ id }) => !heard.has(id));
  for (const { id } of lines) heard.add(id);
  return lines.map((line) => oneLine(describeLine(line))).join("\n    ");
}

function describeItem(item: StreamItem): string | undefined {
  if (!("type" in item)) return describeMessage(item);
  if (item.type !== "memory_changed") return undefined;
  return item.deleted
    ? `${item.key} was deleted`
    : `${item.updated_by} wrote ${item.key} (version ${item.version})`;
}
