import type { ReactNode } from "react";
import { useSearch } from "@/components/hooks/use-search";
import { Passage } from "@/components/search/passage";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";
import { countOf } from "@/components/ui/wording";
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
      {({ results, mode }) => {
        const good = results.filter(({ weak }) => !weak);
        const weak = results.filter(({ weak }) => weak);
        return (
          <Section
            title={good.length > 0 ? "Best matches" : "No good match"}
            aside={
              <p role="status" className="text-xs text-faint">
                {MODES[mode]}
              </p>
            }
          >
            {good.length > 0 ? (
              <Results results={good} />
            ) : (
              <Empty>
                Nothing in this room matches “{query}”{weak.length > 0 && " well"}.
              </Empty>
            )}
            {weak.length > 0 && (
              <details key={query} className="mt-3">
                <summary className="mb-2 w-fit text-sm text-faint">
                  {countOf(weak.length, "distant match", "distant matches")}
                </summary>
                <Results results={weak} />
              </details>
            )}
          </Section>
        );
      }}
    </Loaded>
  );
}

function Results({ results }: { results: readonly SearchResult[] }): ReactNode {
  return (
    <ol className="card divide-y divide-line overflow-hidden">
      {results.map((result) => (
        <MemoryRow key={result.memory.id} memory={result.memory}>
          <Passage {...result} />
        </MemoryRow>
      ))}
    </ol>
  );
}
