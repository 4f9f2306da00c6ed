"use client";

import { Plus, Search } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { usePlace } from "@/components/hooks/use-place";
import { buttonClass } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Folder } from "./memory-tree";
import { SearchBox } from "./search-box";
import { SearchResults } from "./search-results";
import { SearchState } from "./search-state";

export function MemoryFrame({ children }: { children: ReactNode }): ReactNode {
  const { room, key } = usePlace();
  const query = useSearchParams().get("q")?.trim();

  return (
    <div className="grid grid-cols-1 items-start gap-x-10 gap-y-6 md:grid-cols-[17rem_minmax(0,1fr)] md:grid-rows-[auto_1fr]">
      <div role="search" className="max-w-4xl md:col-start-2">
        <div className="flex items-center gap-2">
          <div className="relative min-w-0 flex-1">
            <Search className="pointer-events-none absolute top-1/2 left-3.5 -translate-y-1/2 text-faint" />
            <SearchBox />
          </div>
          <Link href={`${memoryHref(room)}?new`} className={buttonClass()}>
            <Plus />{" "}
            <span>
              New <span className="max-sm:sr-only">memory</span>
            </span>
          </Link>
        </div>
        <SearchState />
      </div>
      <div className="max-w-4xl md:col-start-2">
        {query && <SearchResults room={room} query={query} />}
        {/* Kept, so that a search does not close the editor. */}
        <div hidden={Boolean(query)}>{children}</div>
      </div>
      <nav
        aria-label="Memory"
        className="relative overflow-y-auto md:sticky md:top-4 md:col-start-1 md:row-span-2 md:row-start-1 md:max-h-[calc(100dvh-9rem)]"
      >
        <p className="eyebrow px-2 py-2.5 text-faint">Namespaces</p>
        <Folder room={room} path="" current={key} />
      </nav>
    </div>
  );
}
