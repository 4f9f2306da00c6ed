"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useDraft } from "@/components/hooks/use-draft";
import { useMemory } from "@/components/hooks/use-memory";
import { usePlace } from "@/components/hooks/use-place";
import { PageTitle } from "@/components/shell/page-title";

import { Loaded } from "@/components/ui/loaded";
import { draftOf } from "./editor/draft";
import { Editor } from "./editor/editor";
import { NewMemory } from "./editor/new-memory";
import { HistoryPage } from "./history/history-page";
import { RecentlyDeleted } from "./history/recently-deleted";
import { MissingNote } from "./missing-note";
import { Note } from "./note";
import { RecentMemories } from "./recent-memories";

export function MemoryPage(): ReactNode {
  const { room, key } = usePlace();
  const address = useSearchParams();
  const isNew = address.has("new");
  const history = address.get("history");

  return (
    <>
      <PageTitle>{key || `Memory of ${room}`}</PageTitle>
      {key && history === null && <OneMemory key={key} room={room} memoryKey={key} />}
      {key && history !== null && (
        <HistoryPage key={key} room={room} memoryKey={key} version={Number(history) || undefined} />
      )}
      {!key && isNew && <NewMemory room={room} />}
      {!key && !isNew && (
        <RecentMemories room={room}>
          No memories yet. Write one here, let an agent save one, or copy markdown files into the
          room’s folder.
        </RecentMemories>
      )}
      {!key && !isNew && <RecentlyDeleted room={room} />}
    </>
  );
}

function OneMemory({ room, memoryKey: key }: { room: string; memoryKey: string }): ReactNode {
  const query = useMemory(room, key);
  const [draft, setDraft] = useDraft(room, key);

  return (
    <Loaded query={query} what="the memory">
      {(memory) => {
        const edit = (): void => setDraft(draftOf(memory));
        if (draft) {
          return (
            <Editor room={room} memoryKey={key} latest={memory} draft={draft} onDraft={setDraft} />
          );
        }
        if (memory) return <Note memory={memory} onEdit={edit} />;
        return (
          <RecentMemories room={room} folder={key}>
            <MissingNote room={room} memoryKey={key} onWrite={edit} />
          </RecentMemories>
        );
      }}
    </Loaded>
  );
}
