import { type ReactNode, useEffect, useRef } from "react";
import type { Message } from "@/lib/modules/messages/contract";
import type { TalkView } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";
import { type Chat, ThreadItem } from "./thread-item";

/** Within this many pixels of the end, the reader is taken to be following along. */
const NEAR_END = 48;

export function Thread({ talk, chat }: { talk: TalkView; chat: readonly Message[] }): ReactNode {
  const { thread, stops, revised } = talk;
  const messages = chat.map(({ id, sender_handle, content, created_at }): Chat => {
    return { id, from: sender_handle, text: content, ts: created_at, round: null };
  });
  const items = [...thread, ...stops, ...messages].sort((a, b) => a.ts.localeCompare(b.ts));
  const newest = items.at(-1)?.id;

  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useEffect(() => {
    if (isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [newest]);

  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-label="Lines"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
          isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END;
        }}
        className="relative max-h-[26rem] overflow-y-auto px-4 pb-2 -outline-offset-2"
      >
        {items.length === 0 && <p className="py-3 text-faint">Nobody has said anything.</p>}
        {items.map((item, index) => (
          <div key={item.id} className="animate-arrive">
            {item.round !== null && item.round !== items[index - 1]?.round && (
              <p className="eyebrow flex items-center gap-2 pt-2 text-faint after:h-px after:flex-1 after:bg-line">
                Round {item.round}
              </p>
            )}
            <ThreadItem item={item} />
          </div>
        ))}
      </div>
      {revised.length > 0 && (
        <div className="border-t border-line bg-accent-wash px-4 py-2.5 text-xs">
          <h3 className="eyebrow mb-0.5 text-accent">Offers that the talk changed</h3>
          {revised.map(({ seat, needs }) => (
            <p key={seat}>
              <span className="font-semibold">{seat}:</span> {listOf(needs)}
            </p>
          ))}
        </div>
      )}
    </>
  );
}
