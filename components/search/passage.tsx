import type { ReactNode } from "react";
import type { Found } from "@/lib/modules/search/contract";

export function Passage({ snippet, highlights }: Pick<Found, "snippet" | "highlights">): ReactNode {
  return (
    <p className="mt-1 text-sm text-soft">
      {highlights.map(({ start, end }, index) => (
        <span key={start}>
          {snippet.slice(highlights[index - 1]?.end ?? 0, start)}
          <mark className="rounded-sm bg-accent/18 font-medium text-ink">
            {snippet.slice(start, end)}
          </mark>
        </span>
      ))}
      {snippet.slice(highlights.at(-1)?.end ?? 0)}
    </p>
  );
}
