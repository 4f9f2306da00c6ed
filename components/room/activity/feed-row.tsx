import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { Provenance } from "@/components/room/provenance";
import { Narrated } from "@/components/session/narrated";
import { Avatar } from "@/components/ui/avatar";
import { Badge } from "@/components/ui/badge";
import { sessionHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import { Ago } from "@/components/ui/time";
import { spaced } from "@/components/ui/wording";
import { eventOf, type Message, questionOf, replyOf } from "@/lib/modules/messages/contract";
import { readDisplayName } from "@/lib/modules/rooms/contract";
import type { Entry } from "./to-entries";

export const FeedRow = memo(function FeedRow({ message, narration }: Entry): ReactNode {
  if (!narration) return <Said message={message} />;

  const isOutcome = message.message_type === "coordination_consensus";
  const wash = narration.mark === "doubtful" ? "bg-amber-wash" : "bg-accent-wash";
  return (
    <div className={clsx("mx-2 rounded-xl px-2", isOutcome ? `my-1.5 py-3 ${wash}` : "py-1")}>
      <Narrated narration={narration} isWeighty={isOutcome}>
        <When message={message} />
      </Narrated>
    </div>
  );
});

export function Said({ message, isWhole }: { message: Message; isWhole?: boolean }): ReactNode {
  const { sender_handle, recipient_handle, message_type } = message;
  const event = eventOf(message);
  const question = questionOf(message);
  const reply = replyOf(message);
  const needsAttention = event?.kind === "concern" && event.status !== "resolved";

  return (
    <div className="flex gap-3 px-4 py-2.5 text-sm">
      <Avatar handle={sender_handle} />
      <div className="min-w-0 flex-1">
        <div className="mb-0.5 flex flex-wrap items-center gap-x-2">
          <span className="font-semibold">{sender_handle}</span>
          {recipient_handle && (
            <span className="text-faint">
              {message_type === "delegate" ? "delegates to" : "to"} {recipient_handle}
            </span>
          )}
          {message_type === "announce" && <Badge tone="accent">announcement</Badge>}
          {event && (
            <Badge tone={needsAttention ? "amber" : "plain"}>
              {question ? "question" : spaced(event.kind)}
              {event.status && event.status !== "open" && ` · ${spaced(event.status)}`}
            </Badge>
          )}
          <When message={message} />
        </div>
        {reply && <p className="truncate text-xs text-faint">Answers: {reply.about}</p>}
        <LongText text={message.content} limit={isWhole ? Infinity : undefined} />
        {!isWhole && question && question.options.length > 0 && (
          <p className="text-xs text-faint">{question.options.join(" · ")}</p>
        )}
        <Provenance event={event} />
      </div>
    </div>
  );
}

/** In a session, the time leads to that session. */
function When({ message }: { message: Message }): ReactNode {
  const session = readDisplayName(message.room_name);
  const time = <Ago time={message.created_at} />;
  return (
    <span className="ml-auto text-xs text-faint">
      {session ? (
        <Link href={sessionHref(session.room, session.shortId)} className="hover:underline">
          <span className="sr-only">Session {session.shortId}, </span>
          {time}
        </Link>
      ) : (
        time
      )}
    </span>
  );
}
