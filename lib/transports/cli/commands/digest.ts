import type { Command } from "commander";
import { describeDigest, getDigest, markDigestRead } from "@/lib/modules/overview/contract";
import { action, type Cli } from "../cli";

const UNITS_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

export function addTo(program: Command): void {
  program
    .command("digest")
    .description("since you left: what got done and decided, what is stuck, what needs you")
    .option("--since <time>", "an ISO time, epoch seconds, or an age such as 90m, 8h or 2d", toTime)
    .option("--clear", "start the next digest from now")
    .action(action(digest));
}

function toTime(text: string): string {
  const [, amount, unit = ""] = /^(\d+)([mhd])$/.exec(text) ?? [];
  const age = Number(amount) * (UNITS_MS[unit] ?? NaN);

  return Number.isNaN(age) ? text : new Date(Math.max(0, Date.now() - age)).toISOString();
}

async function digest(
  cli: Cli,
  { since, clear }: { since?: string; clear?: boolean },
): Promise<void> {
  const { handle } = cli;
  const found = await cli.client.call(getDigest, { handle, since });
  cli.show(found, describeDigest(found));

  // With another start, the reader may not have seen all that is new.
  if (since === undefined || clear) {
    await cli.client.call(markDigestRead, { handle, until: found.until, clear });
  }
}
