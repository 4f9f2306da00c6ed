import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { pagedQuery } from "@/components/data/operation-query";
import { historyHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/loaded";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Ago } from "@/components/ui/time";
import { listDeleted } from "@/lib/modules/memory/contract";
import { RestoreButton } from "./restore-button";

const limit = 10;

/** Nothing, while nothing has been deleted. */
export function RecentlyDeleted({ room }: { room: string }): ReactNode {
  const query = useInfiniteQuery(
    pagedQuery(listDeleted, { room, limit }, (page) => page.length === limit),
  );
  const notes = query.data?.pages.flat() ?? [];
  if (notes.length === 0) return <ErrorNotice error={query.error} className="mt-8" />;

  return (
    <Section title="Recently deleted" className="mt-8">
      <ul className="card divide-y divide-line px-5">
        {notes.map(({ key, version, deleted_by, deleted_at }) => (
          <li
            key={`${key} ${version}`}
            className="flex flex-wrap items-center gap-x-3 gap-y-2 py-3"
          >
            <div className="min-w-0 flex-1">
              <Link href={historyHref(room, key)} className="link font-mono text-xs">
                {key}
              </Link>
              <p className="text-xs text-faint">
                Deleted by {deleted_by} · <Ago time={deleted_at} />
              </p>
            </div>
            <RestoreButton room={room} memoryKey={key} version={version} current={null}>
              Restore <span className="sr-only">{key}</span>
            </RestoreButton>
          </li>
        ))}
      </ul>
      <LoadMore query={query}>Show more</LoadMore>
    </Section>
  );
}
