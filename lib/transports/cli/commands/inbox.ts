import type { Command } from "commander";
import { describeItem, takeInbox } from "@/lib/modules/inbox/contract";
import { count } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { toNumber } from "../input/flags";
import { poll } from "../input/poll";

export function addTo(program: Command): void {
  program
    .command("inbox")
    .description("your unread items from every room, whole; each is given once")
    .option("--wait <seconds>", "wait for one, or for a task that you could take", toNumber)
    .action(action(read));
}

async function read(cli: Cli, { wait = 0 }: { wait?: number }): Promise<void> {
  const query = { handle: cli.handle, room: cli.roomIfAny };
  const inbox = await poll(
    wait,
    (timeout_s) => cli.client.call(takeInbox, { ...query, timeout_s }),

    ({ items }) => items.length > 0,
  );

  cli.show(inbox, [
    inbox.items.length === 0 && (wait > 0 ? `Nothing for you in ${wait} s.` : "Nothing unread."),
    inbox.items.length === 0 &&
      cli.identity.isPerson &&
      "For what you have read and not answered: mycelium digest",
    ...inbox.items.map((item) => cli.withHandle(describeItem(item))),
    inbox.more > 0 && `${count(inbox.more, "more item")} unread. ${cli.next("inbox")}`,
  ]);
}
