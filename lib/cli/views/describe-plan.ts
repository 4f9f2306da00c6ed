import type { Plan, Task } from "@/lib/plan/plan";
import { oneLine } from "@/lib/text/one-line";

export function titleChip({ title }: Pick<Plan, "title">): string | null {
  return title && `[ ${oneLine(title)} ]`;
}

export function describeTask({ id, done, text, claimed_by }: Task): string {
  const claim = claimed_by ? `  (claimed by ${claimed_by})` : "";
  return `[${done ? "x" : " "}] ${id}  ${oneLine(text)}${claim}`;
}
