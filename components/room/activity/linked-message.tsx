import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { AnswerBox } from "@/components/room/answer-box";
import { buttonClass } from "@/components/ui/button";
import { roomHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import {
  answerOf,
  eventOf,
  getMessage,
  type Message,
  questionOf,
} from "@/lib/modules/messages/contract";
import { Said } from "./feed-row";

/** The message that a link leads to, however old, above the feed. */
export function LinkedMessage({ room, id }: { room: string; id: string }): ReactNode {
  const query = useQuery(operationQuery(getMessage, { room, id }));
  const isSettled = !query.isPending;
  const bringIntoView = useCallback(
    (element: HTMLElement | null) => {
      if (isSettled) element?.scrollIntoView({ block: "nearest" });
    },
    [isSettled],
  );

  return (
    <article
      ref={bringIntoView}
      aria-label="Linked message"
      aria-current="true"
      className="mb-3 flex scroll-m-6 rounded-2xl border border-accent bg-accent-wash pr-2"
    >
      <div className="min-w-0 flex-1 py-1">
        <div className={query.data ? undefined : "px-4"}>
          <Loaded query={query} what="the message">
            {(message) => <Reply message={message} />}
          </Loaded>
        </div>
      </div>
      <Link
        href={roomHref(room)}
        replace
        scroll={false}
        aria-label="Close the message"
        className={`${buttonClass({ tone: "quiet", size: "icon" })} mt-2`}
      >
        <X />
      </Link>
    </article>
  );
}

function Reply({ message }: { message: Message }): ReactNode {
  const [isAnswered, setAnswered] = useState(false);
  const answer = answerOf(message);

  return (
    <>
      <Said message={message} isWhole />
      <div className="pb-3 pl-4 text-sm">
        {answer || isAnswered ? (
          <p role="status" className="text-soft">
            {answer ? `${answer.by} answered: ${answer.text}` : "Your reply is sent."}
          </p>
        ) : (
          <AnswerBox
            id={message.id}
            sender={message.sender_handle}
            options={questionOf(message)?.options}
            resolves={Boolean(eventOf(message)?.status) && !questionOf(message)}
            isOpen
            onAnswered={() => setAnswered(true)}
          />
        )}
      </div>
    </>
  );
}
