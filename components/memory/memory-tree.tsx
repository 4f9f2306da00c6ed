import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMemoryFolder } from "@/components/hooks/use-memory-folder";
import { memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded, LoadMore } from "@/components/ui/loaded";
import { formatNumber } from "@/components/ui/wording";
import { describeSuccessor, nameOf } from "@/lib/modules/memory/contract";

const ROW =
  "flex w-full items-center gap-1.5 rounded-lg px-2 py-1.5 text-left text-sm -outline-offset-2";

interface FolderProps {
  readonly room: string;
  readonly path: string;
  /** The key that is being read. */
  readonly current: string;
}

/** One level of the tree. Nothing below it is fetched until it is opened. */
export function Folder({ room, path, current }: FolderProps): ReactNode {
  const query = useMemoryFolder(room, path);
  return (
    <Loaded query={query} what={path || "the namespaces"}>
      {({ folders, notes }) => (
        <>
          {folders.length + notes.length === 0 && (
            <p className="px-2 text-sm text-faint">None yet.</p>
          )}
          <ul>
            {folders.map((folder) => (
              <Branch key={folder.path} room={room} current={current} {...folder} />
            ))}
            {notes.map(({ key, title, ...status }) => (
              <li key={key}>
                <Link
                  href={memoryHref(room, key)}
                  title={[title ?? key, describeSuccessor(status)].filter(Boolean).join(", ")}
                  aria-current={key === current ? "page" : undefined}
                  className={clsx(
                    ROW,
                    key === current
                      ? "bg-accent-wash font-medium text-accent"
                      : "text-soft hover:bg-sunken",
                  )}
                >
                  <span className={clsx("truncate", status.superseded && "line-through")}>
                    {nameOf(key)}
                  </span>
                </Link>
              </li>
            ))}
          </ul>
          <LoadMore query={query}>Show more</LoadMore>
        </>
      )}
    </Loaded>
  );
}

function Branch({
  name,
  count,
  ...folder
}: FolderProps & { name: string; count: number }): ReactNode {
  const holdsCurrent = `${folder.current}/`.startsWith(`${folder.path}/`);
  const [isOpen, setOpen] = useState(holdsCurrent);
  const [revealed, setRevealed] = useState(folder.current);
  if (revealed !== folder.current) {
    setRevealed(folder.current);
    if (holdsCurrent) setOpen(true);
  }

  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className={`${ROW} hover:bg-sunken`}
      >
        <ChevronRight className={clsx("text-faint transition-transform", isOpen && "rotate-90")} />
        <span className="truncate font-medium">{name}</span>
        <span className="ml-auto text-xs whitespace-nowrap text-faint tabular-nums">
          {formatNumber(count)}
        </span>
      </button>
      {isOpen && (
        <div className="ml-4 border-l border-line pl-1.5">
          <Folder {...folder} />
        </div>
      )}
    </li>
  );
}
