import type { Task } from "./plan";

const MARK = / \(decision ([0-9a-f]{8})\)/;

/** The short id of the session whose agreement wrote this task. */
export function decisionOf(text: string): string | undefined {
  return MARK.exec(text)?.[1];
}

export function withoutDecision(text: string): string {
  return text.replace(MARK, "");
}

/** Whether every task that an agreement wrote for this need is ticked. */
export function isNeedDone(tasks: readonly Task[], need: string): boolean {
  const start = `${need.replaceAll(": ", " - ")}: `;
  const written = tasks.filter(({ text }) => text.startsWith(start) && MARK.test(text));
  return written.length > 0 && written.every(({ done }) => done);
}
