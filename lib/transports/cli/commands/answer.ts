import type { Command } from "commander";
import { answerQuestion } from "@/lib/modules/inbox/contract";
import { action, type Cli } from "../cli";
import { textOrInput } from "../input/read-text";

export function addTo(program: Command): void {
  program
    .command("answer <id> [text]")
    .description("answer a question or a message; its sender is told, and its task goes on")
    .action(action(answer));
}

async function answer(cli: Cli, id: string, typed: string | undefined): Promise<void> {
  const text = (await textOrInput(typed, "answer")).trimEnd();
  const question = await cli.client.call(answerQuestion, { id, text, handle: cli.handle });
  const { from, task } = question;

  cli.show(question, `Answered ${from}.${task ? ` It is in the journal of task ${task}.` : ""}`);
}
