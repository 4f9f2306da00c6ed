import type { ReactNode } from "react";
import { useChat } from "@/components/hooks/use-chat";
import type { Viewer } from "@/components/hooks/use-viewer";
import type { Sitting } from "@/components/table/sitting";
import { Badge } from "@/components/ui/badge";
import { countOf } from "@/components/ui/wording";
import { SayBox } from "./say-box";
import { Thread } from "./thread";

interface Props {
  readonly sitting: Sitting;
  readonly viewer: Viewer;
  readonly isReplay: boolean;
}

export function TalkCard({ sitting, viewer, isReplay }: Props): ReactNode {
  const { session, table, talk } = sitting;
  const chat = useChat(session.id);
  const canSay = viewer.me ? !table.closed : session.active;
  return (
    <section aria-label="Talk" className="card overflow-hidden text-sm">
      <div className="flex items-center justify-between gap-2 border-b border-line px-4 py-2">
        <h2 className="font-serif text-2xl font-semibold">Talk</h2>
        {talk.open ? (
          <Badge tone="accent">
            Round {talk.round} of {talk.rounds}
          </Badge>
        ) : (
          <span className="text-xs text-faint">{countOf(talk.thread.length, "line")}</span>
        )}
      </div>
      <Thread talk={talk} chat={isReplay ? [] : chat} />
      {viewer.handle && canSay && (
        <SayBox
          room={table.session}
          handle={viewer.handle}
          others={session.participants.filter((seat) => seat !== viewer.handle)}
          me={viewer.me}
        />
      )}
    </section>
  );
}
