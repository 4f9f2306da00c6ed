import type { Command } from "commander";
import { printAside } from "@/lib/agent-clients/print";
import { type DemoStep, playDemo } from "@/lib/transports/demo/play-demo";
import { action, type Cli } from "../cli";
import { toAmount } from "../input/flags";

export function addTo(program: Command): void {
  program
    .command("demo")
    .description("play a scripted team in a new room, to see the Hall at work")
    .option("--pace <ms>", "the wait after each thing that an agent does; 0 for none", toAmount)
    .option("--table", "end at a Table, with a link by which you take a seat")
    .action(action(demo));
}

async function demo(cli: Cli, { pace, table }: { pace?: number; table?: boolean }): Promise<void> {
  const pageOf = (room: string): string => `${cli.url}/rooms/${room}`;
  const onStep = ({ room, number, total, text }: DemoStep): void => {
    printAside([number === 1 && `Watch it at ${pageOf(room)}`, `${number}/${total} ${text}`]);
  };

  const onInvite = (url: string): void =>
    printAside(`Take your seat at ${url}. The agents stay until you have committed.`);

  const { room } = await playDemo(cli.unnamedClient, {
    onStep,
    pace,
    onInvite: table ? onInvite : undefined,
  });
  cli.show({ room, url: pageOf(room) }, [
    `The demo is in the room ${room}: ${pageOf(room)}`,
    `Next: mycelium session ls -r ${room}, mycelium catchup -r ${room}, mycelium who`,
    `To remove it: mycelium room delete ${room}`,
  ]);
}
