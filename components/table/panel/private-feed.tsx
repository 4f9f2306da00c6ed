import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { FeedItem } from "@/lib/modules/sessions/contract";

export function PrivateFeed({ feed }: { feed: readonly FeedItem[] }): ReactNode {
  if (feed.length === 0) return null;
  return (
    <section aria-label="Your private feed" className="card p-4 text-sm">
      <h2 className="eyebrow mb-2 flex items-center gap-1.5 text-faint">
        <Lock className="size-3.5!" /> From your agent, for you alone
      </h2>
      <ol reversed tabIndex={0} className="grid max-h-44 grid-cols-1 gap-1.5 overflow-y-auto">
        {feed.toReversed().map(({ kind, text }, index) => (
          <li key={feed.length - index} className={kind === "stopped" ? "text-amber" : "text-soft"}>
            {text}
          </li>
        ))}
      </ol>
    </section>
  );
}
