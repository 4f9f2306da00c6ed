import { CliError } from "@/lib/agent-clients/errors";
import { printable } from "@/lib/agent-clients/print";

/** Asks only at a terminal. A script or an agent has said what it wants by running the command. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return;

  const { createInterface } = process.getBuiltinModule("node:readline/promises");
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${printable(question)} [y/N] `).catch(() => "");
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new CliError("Cancelled. Nothing was changed.");
}
