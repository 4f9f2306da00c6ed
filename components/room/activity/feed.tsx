import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowUp } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { useSpokenLines } from "@/components/hooks/use-spoken-lines";
import { Button } from "@/components/ui/button";
import { formatNumber } from "@/components/ui/wording";
import type { Message } from "@/lib/modules/messages/contract";
import { FeedRow } from "./feed-row";
import { toEntries } from "./to-entries";

const ROWS_AHEAD = 15;

interface Props {
  readonly messages: readonly Message[];
  readonly onNearEnd: () => void;
}

/** Only the rows in view exist. New ones wait above while the reader is further down. */
export function Feed({ messages, onNearEnd }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [heldAt, setHeldAt] = useState<string>();
  const lines = useSpokenLines(messages);
  const all = useMemo(() => toEntries(messages, lines), [messages, lines]);
  const held = Math.max(0, heldAt ? all.findIndex(({ message }) => message.id === heldAt) : 0);
  const entries = useMemo(() => all.slice(held), [all, held]);

  // eslint-disable-next-line react-hooks/incompatible-library -- the React Compiler is not in use
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => entries[index]?.message.id ?? index, [entries]),
    estimateSize: () => 64,
    initialRect: { width: 0, height: 600 },
    overscan: 8,
    paddingStart: 8,
    paddingEnd: 8,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const isNearEnd = (rows.at(-1)?.index ?? 0) >= entries.length - ROWS_AHEAD;

  useEffect(() => {
    if (isNearEnd) onNearEnd();
  }, [isNearEnd, onNearEnd]);

  return (
    <div className="relative flex min-h-0 flex-col">
      {held > 0 && (
        <Button
          tone="primary"
          size="small"
          className="absolute top-2 z-5 self-center shadow-md"
          onClick={() => scroller.current?.scrollTo({ top: 0 })}
        >
          <ArrowUp /> {formatNumber(held)} new
        </Button>
      )}
      <div
        ref={scroller}
        role="group"
        aria-label="Messages, newest first"
        tabIndex={0}
        onScroll={({ currentTarget }) =>
          setHeldAt(currentTarget.scrollTop > 40 ? entries[0]?.message.id : undefined)
        }
        className="overflow-y-auto rounded-b-2xl -outline-offset-2 [overflow-anchor:none]"
      >
        <ol className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {rows.map(({ key, index, start }) => (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className="absolute inset-x-0 top-0"
              style={{ transform: `translateY(${start}px)` }}
            >
              {entries[index] && <FeedRow {...entries[index]} />}
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}
