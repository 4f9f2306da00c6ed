import type { ReactNode } from "react";
import { useRecentMemories } from "@/components/hooks/use-recent-memories";
import { Empty, Loaded, LoadMore } from "@/components/ui/loaded";
import { MemoryRow } from "./memory-row";

interface Props {
  readonly room: string;
  readonly folder?: string;
  /** What to say when there are none. */
  readonly children: ReactNode;
}

export function RecentMemories({ room, folder, children }: Props): ReactNode {
  const query = useRecentMemories(room, folder && `${folder}/`);
  return (
    <>
      <h1 className="display mb-4 text-4xl">{folder ?? "Lately remembered"}</h1>
      <Loaded query={query} what="recent memories">
        {(memories) =>
          memories.length === 0 ? (
            <Empty>{children}</Empty>
          ) : (
            <ul className="card divide-y divide-line overflow-hidden">
              {memories.map((memory) => (
                <MemoryRow key={memory.id} memory={memory} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <LoadMore query={query}>Show older notes</LoadMore>
    </>
  );
}
