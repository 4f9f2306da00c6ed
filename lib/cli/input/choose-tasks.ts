import type { Task } from "@/lib/plan/plan";
import { oneLine } from "@/lib/text/one-line";
import { printable } from "../terminal/print";

/** Asks the person at the terminal. Ctrl-C chooses none. */
export async function chooseTasks(message: string, tasks: readonly Task[]): Promise<Task[]> {
  const { default: checkbox } = await import("@inquirer/checkbox");
  const choices = tasks.map((task) => ({
    name: printable(oneLine(`${task.id} ${task.text}`)),
    value: task,
  }));
  try {
    return await checkbox({ message, choices, pageSize: 15 }, { output: process.stderr });
  } catch (error) {
    if (error instanceof Error && error.name === "ExitPromptError") return [];
    throw error;
  }
}
