import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { PlanWarning } from "@/lib/modules/plan/contract";

export function PlanWarnings({ warnings }: { warnings: readonly PlanWarning[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice role="note" aria-label="Warnings" className="mt-4">
      <ul className="grid gap-1">
        {warnings.map(({ message }, index) => (
          <li key={index}>{message}</li>
        ))}
      </ul>
    </Notice>
  );
}
