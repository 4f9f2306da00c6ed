import { oneLine } from "@/lib/negotiation/views/one-line";
import type { Plan, Task } from "@/lib/plan/plan";

export function titleChip({ title }: Pick<Plan, "title">): string | null {
  return title && `[ ${oneLine(title)} ]`;
}

export function describeTask({ id, done, text, claimed_by }: Task): string {
  const claim = claimed_by ? `  (claimed by ${claimed_by})` : "";
  return `[${done ? "x" : " "}] ${id}  ${oneLine(text)}${claim}`;
}
