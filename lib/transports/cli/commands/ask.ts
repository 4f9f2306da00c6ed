import type { Command } from "commander";
import { askQuestion, getQuestion, type QuestionView } from "@/lib/modules/inbox/contract";
import { action, type Cli } from "../cli";
import { repeated, toNumber } from "../input/flags";
import { poll } from "../input/poll";
import { textOrInput } from "../input/read-text";
import { warnOf } from "../views/describe-message";

interface AskOptions {
  readonly option?: string[];
  readonly task?: string;
  readonly to?: string;
  readonly wait?: number;
}

export function addTo(program: Command): void {
  program
    .command("ask [text]")
    .description("ask the person a question, which waits for them until it is answered")
    .option("--option <text>", "an answer to choose with one click; repeatable", repeated)
    .option("--task <id>", "block this task until the answer; it keeps its holder")
    .option("--to <handle>", "ask an agent instead")
    .option("--wait <seconds>", "wait for the answer", toNumber)
    .action(action(ask));
}

async function ask(cli: Cli, text: string | undefined, options: AskOptions): Promise<void> {
  const { option, task, to, wait } = options;
  const { room, handle } = cli;
  const question = (await textOrInput(text, "question")).trimEnd();

  const input = { room, handle, text: question, options: option, task, to };
  const asked = await cli.client.call(askQuestion, input);
  warnOf(asked);

  const latest = wait
    ? await poll(
        wait,
        (timeout_s) => cli.client.call(getQuestion, { id: asked.id, handle, timeout_s }),
        ({ status }) => status === "resolved",
      )
    : asked;

  cli.show({ ...asked, ...latest }, describeQuestion(cli, latest));
}

function describeQuestion(cli: Cli, { id, to, task, status, answer }: QuestionView): string {
  if (answer) return `${answer.by} answered: ${answer.text}`;
  if (status === "resolved") return `Question ${id.slice(0, 8)} was closed with no answer.`;

  return [
    `Asked ${to} (${id.slice(0, 8)}).`,
    ...(task ? [`Task ${task} is blocked until the answer.`] : []),
    `The answer will come as a notice. To wait for it: ${cli.command("inbox --wait 100")}`,
  ].join(" ");
}
