import type { Plan, Task } from "@/lib/modules/plan/contract";
import { oneLine } from "@/lib/platform/text/one-line";

export function titleChip({ title }: Pick<Plan, "title">): string | null {
  return title && `[ ${oneLine(title)} ]`;
}

export function describeTask({ id, done, text, claimed_by }: Task): string {
  const claim = claimed_by ? `  (claimed by ${claimed_by})` : "";
  return `[${done ? "x" : " "}] ${id}  ${oneLine(text)}${claim}`;
}
