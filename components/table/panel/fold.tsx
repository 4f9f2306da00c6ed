import type { ReactNode } from "react";

/** A part of the side panel that stays shut until it is wanted. */
export function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="border-t border-line px-4 py-2.5">
      <summary className="font-medium text-soft marker:text-faint">{title}</summary>
      <div className="mt-3 mb-1">{children}</div>
    </details>
  );
}
