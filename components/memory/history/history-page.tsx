import { useInfiniteQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { pagedQuery } from "@/components/data/operation-query";
import { buttonClass } from "@/components/ui/button";
import { historyHref, memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded, LoadMore } from "@/components/ui/loaded";
import { Ago } from "@/components/ui/time";
import { type HistoryEntry, listMemoryHistory } from "@/lib/modules/memory/contract";
import { Version } from "./version";

interface Props {
  readonly room: string;
  readonly memoryKey: string;
  /** The one that the address names; else the latest is shown. */
  readonly version?: number;
}

export function HistoryPage({ room, memoryKey: key, version }: Props): ReactNode {
  const query = useInfiniteQuery(
    pagedQuery(listMemoryHistory, { room, key, limit: 30 }, ({ total }, next) => next < total),
  );

  return (
    <div className="card p-5 sm:p-8">
      <Link
        href={memoryHref(room, key)}
        className={`-ml-2.5 max-w-full ${buttonClass({ tone: "quiet", size: "small" })}`}
      >
        <ArrowLeft /> <span className="truncate font-mono">{key}</span>
      </Link>
      <h1 className="display mt-1 mb-5 text-4xl">History</h1>
      <Loaded query={query} what="the history">
        {({ pages }) => {
          const entries = pages.flatMap((page) => page.entries);
          const current = pages[0]?.current_version ?? null;
          const shown = version ?? entries[0]?.version ?? 1;
          return (
            <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[14rem_minmax(0,1fr)]">
              <div className="max-h-56 overflow-y-auto lg:max-h-[65dvh]">
                <ol aria-label="Versions" className="ml-1 border-l border-line">
                  {entries.map((entry, index) => (
                    <Entry
                      key={index}
                      entry={entry}
                      href={historyHref(room, key, entry.version)}
                      isShown={!entry.deleted && entry.version === shown}
                      isCurrent={index === 0 && current !== null}
                    />
                  ))}
                </ol>
                <LoadMore query={query}>Show older</LoadMore>
              </div>
              <Version key={shown} room={room} memoryKey={key} version={shown} current={current} />
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}

interface EntryProps {
  readonly entry: HistoryEntry;
  readonly href: string;
  readonly isShown: boolean;
  readonly isCurrent: boolean;
}

function Entry({ entry, href, isShown, isCurrent }: EntryProps): ReactNode {
  const { version, deleted, by, at, remark } = entry;
  return (
    <li className="relative pl-2.5">
      <span
        aria-hidden
        className={clsx(
          "absolute top-3 -left-1 size-[7px] rounded-full",
          isShown ? "bg-accent" : "bg-edge",
        )}
      />
      <Link
        href={href}
        replace
        scroll={false}
        aria-current={isShown ? "true" : undefined}
        className={clsx(
          "block rounded-lg px-2 py-1.5 text-sm -outline-offset-2",
          isShown ? "bg-accent-wash" : "hover:bg-sunken",
        )}
      >
        <span className="font-medium">{deleted ? "Deleted" : `Version ${version}`}</span>
        {isCurrent && <span className="text-xs text-soft"> · current</span>}
        <span className="block text-xs text-soft">
          {by} · <Ago time={at} />
        </span>
        {remark && <span className="block text-xs text-soft italic">{remark}</span>}
      </Link>
    </li>
  );
}
