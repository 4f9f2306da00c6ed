import type { ReactNode } from "react";
import { useSearch } from "@/components/hooks/use-search";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";
import type { SearchMode, SearchResult } from "@/lib/modules/search/contract";
import { MemoryRow } from "./memory-row";

const MODES: Record<SearchMode, string> = {
  hybrid: "By meaning and keyword",
  semantic: "By meaning",
  keyword: "By keyword only",
};

export function SearchResults({ room, query }: { room: string; query: string }): ReactNode {
  return (
    <Loaded query={useSearch(room, query)} what="the results">
      {({ results, mode }) => (
        <Section
          title="Best matches"
          aside={
            <p role="status" className="text-xs text-faint">
              {MODES[mode]}
            </p>
          }
        >
          {results.length === 0 ? (
            <Empty>Nothing in this room matches “{query}”.</Empty>
          ) : (
            <ol className="card divide-y divide-line overflow-hidden">
              {results.map((result) => (
                <MemoryRow key={result.memory.id} memory={result.memory}>
                  <Passage {...result} />
                </MemoryRow>
              ))}
            </ol>
          )}
        </Section>
      )}
    </Loaded>
  );
}

function Passage({ snippet, highlights }: SearchResult): ReactNode {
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
