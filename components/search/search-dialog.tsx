import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { usePlace } from "@/components/hooks/use-place";
import { Button } from "@/components/ui/button";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Modal } from "@/components/ui/modal";
import { Segmented } from "@/components/ui/segmented";
import { searchHall, searchKindSchema } from "@/lib/modules/search/contract";
import { FoundRow } from "./found-row";

const KINDS = { all: "All", notes: "Notes", messages: "Messages", tasks: "Tasks" };
const REACHES = { room: "This room", hall: "All rooms" };
const TYPING_PAUSE_MS = 200;

export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { room } = usePlace();

  const [text, setText] = useState("");
  const [query, setQuery] = useState("");
  const [kind, setKind] = useState<keyof typeof KINDS>("all");
  const [reach, setReach] = useState<keyof typeof REACHES>(room ? "room" : "hall");

  useEffect(() => {
    const pause = setTimeout(() => setQuery(text.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [text]);

  const found = useQuery({
    ...operationQuery(searchHall, {
      query,
      rooms: reach === "room" ? [room] : undefined,
      in: kind === "all" ? searchKindSchema.options : [kind],
      limit: 20,
    }),
    enabled: query !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    // A search field would take the first Escape for itself.
    if (event.key === "Escape") return onClose();

    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[type=search], ol a")];
    const at = stops.indexOf(event.target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isAnswered = query === text.trim() && !found.isPlaceholderData;
    if (at === 0 && event.key === "Enter" && isAnswered && !event.nativeEvent.isComposing)
      stops[1]?.click();
    else if (at !== -1 && step) stops[at + step]?.focus();
    else return;
    event.preventDefault();
  };

  return (
    <Modal
      aria-label="Search"
      onClose={onClose}
      onKeyDown={onKeyDown}
      closesOnBackdrop
      className="card mx-auto mt-3 w-[min(42rem,100vw-1.5rem)] max-w-none animate-arrive overflow-hidden text-sm text-ink shadow-2xl backdrop:bg-[#17130a]/55 sm:mt-[10dvh]"
    >
      <div role="search" className="grid gap-3 border-b border-line p-4">
        <div className="relative flex items-center gap-2">
          <Search className="pointer-events-none absolute left-3.5 text-faint" />
          <input
            type="search"
            aria-label="Search notes, messages and tasks"
            placeholder="Ask in your own words"
            maxLength={1000}
            value={text}
            onChange={({ target }) => setText(target.value)}
            className="field rounded-full pl-10"
          />
          <Button tone="quiet" size="icon" aria-label="Close" onClick={onClose}>
            <X />
          </Button>
        </div>
        <div className="flex flex-wrap justify-between gap-2">
          <Segmented label="What to search" options={KINDS} value={kind} onChange={setKind} />
          {room && <Segmented label="Where" options={REACHES} value={reach} onChange={setReach} />}
        </div>
      </div>
      <div className="max-h-[60dvh] overflow-y-auto p-2">
        {query === "" ? (
          <p className="p-3 text-faint">
            Find a note, a message or a task, by its words or by what it means.
          </p>
        ) : (
          <Loaded query={found} what="the results">
            {({ results, notice }) => {
              const good = results.filter(({ weak }) => !weak);
              return (
                <>
                  <div role="status">
                    {notice && <p className="px-3 py-1 text-xs text-faint">{notice}</p>}
                    {good.length === 0 && <Empty>Nothing matches “{query}” well.</Empty>}
                  </div>
                  <ol aria-label="Results">
                    {good.map((one) => (
                      <FoundRow
                        key={`${one.room_name} ${one.kind} ${one.id}`}
                        found={one}
                        onOpen={onClose}
                      />
                    ))}
                  </ol>
                </>
              );
            }}
          </Loaded>
        )}
      </div>
    </Modal>
  );
}
