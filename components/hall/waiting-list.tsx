import { Check, X } from "lucide-react";
import { type MouseEvent, type ReactNode, use, useState } from "react";
import { ConnectionContext } from "@/components/data/data-provider";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { useWaiting } from "@/components/hooks/use-waiting";
import { AnswerBox } from "@/components/room/answer-box";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/loaded";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Ago } from "@/components/ui/time";
import { formatNumber } from "@/components/ui/wording";
import { dismissItems } from "@/lib/modules/inbox/contract";
import { LEDGER_KINDS, setEventStatus } from "@/lib/modules/messages/contract";
import type { WaitingItem } from "@/lib/modules/overview/contract";
import { describeWaiting } from "./describe-waiting";

/** Besides the questions, which are all shown. */
const AT_FIRST = 5;
const SHORT_CHARACTERS = 320;

export function WaitingList({ className }: { className?: string }): ReactNode {
  const { items = [], count } = useWaiting();
  const isLost = use(ConnectionContext) === "lost";
  const [showsAll, setShowsAll] = useState(false);

  // Oldest first, so that a new question never moves another's options from under a finger.
  const questions = items.filter(isQuestion).reverse();
  const others = items.filter((item) => !isQuestion(item));
  const shown = [...questions, ...(showsAll ? others : others.slice(0, AT_FIRST))];

  return (
    <Section id="waiting" title="Waiting for you" count={count || undefined} className={className}>
      {count === 0 ? (
        <Empty>
          {isLost
            ? "The Hall cannot be reached, so this is not known."
            : "Nothing needs you. Questions, concerns, your tasks and stuck sessions come here."}
        </Empty>
      ) : (
        <ul className="card divide-y divide-line overflow-hidden">
          {shown.map((item) => (
            <WaitingRow key={item.id} item={item} />
          ))}
        </ul>
      )}

      {shown.length < items.length ? (
        <Button tone="quiet" size="small" className="mt-2" onClick={() => setShowsAll(true)}>
          Show {formatNumber(items.length - shown.length)} more
        </Button>
      ) : (
        count > items.length && (
          <p className="mt-2 text-xs text-faint">
            {formatNumber(count - items.length)} older ones will follow.
          </p>
        )
      )}
    </Section>
  );
}

function isQuestion({ inbox_kind: kind }: WaitingItem): boolean {
  return kind === "question";
}

function WaitingRow({ item }: { item: WaitingItem }): ReactNode {
  const { id, room, text, options, about, task, message_id: messageId } = item;
  const { headline, href } = describeWaiting(item);
  const [handle] = useOwnHandle();
  const [isWhole, setWhole] = useState(false);
  const move = useOperation(setEventStatus);
  const dismiss = useOperation(dismissItems);

  const isOnLedger = LEDGER_KINDS.includes(item.kind);
  // On a question, a tick would read as "yes".
  const isResolvable = isOnLedger && !isQuestion(item);
  const isShortened = !isWhole && text.length > SHORT_CHARACTERS;

  // The second half of a double click would land on the row that has moved up.
  const close = ({ detail }: MouseEvent): void => {
    if (detail > 1) return;
    if (isOnLedger) move.mutate({ room, id, status: "resolved" });
    else dismiss.mutate({ handle, ids: [id] });
  };

  return (
    <li className="relative py-3 pr-2 pl-4 hover:bg-paper/60">
      <div className="flex items-center gap-2">
        <span className="size-2 shrink-0 rounded-full bg-amber-solid" />
        <Link href={href} className="min-w-0 text-sm font-semibold after:absolute after:inset-0">
          {headline}
        </Link>
        <span className="flex min-w-12 flex-1 justify-end gap-1 text-xs text-faint">
          {room && <span className="truncate">{room} ·</span>}
          <Ago time={item.since} />
        </span>
        <Button
          tone="quiet"
          size="icon"
          className="relative -my-1.5"
          aria-label={isResolvable ? "Resolve" : isOnLedger ? "Close with no answer" : "Dismiss"}
          onClick={close}
        >
          {isResolvable ? <Check /> : <X />}
        </Button>
      </div>

      <div className="pr-2 pl-4">
        {about && <p className="truncate text-xs text-faint">To: {about}</p>}
        <p className="text-sm whitespace-pre-line text-soft">
          {isShortened ? text.slice(0, SHORT_CHARACTERS).toWellFormed() : text}
          {(isShortened || item.is_cut) && "… "}
          {isShortened && (
            <button type="button" className="link relative text-xs" onClick={() => setWhole(true)}>
              Show all
            </button>
          )}
        </p>
        {task && isQuestion(item) && (
          <p className="mt-0.5 truncate text-xs text-faint">Blocks: {task.title}</p>
        )}
        {messageId && (
          <AnswerBox
            id={messageId}
            sender={item.handles.join()}
            options={options}
            resolves={isResolvable}
            isOpen={isQuestion(item) && !options?.length}
          />
        )}
        <ErrorNotice error={move.error ?? dismiss.error} className="mt-2" />
      </div>
    </li>
  );
}
