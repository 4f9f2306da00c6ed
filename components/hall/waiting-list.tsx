import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useWaiting } from "@/components/hooks/use-waiting";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/loaded";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Ago } from "@/components/ui/time";
import { formatNumber } from "@/components/ui/wording";
import { LEDGER_KINDS, setEventStatus } from "@/lib/modules/messages/contract";
import type { WaitingItem } from "@/lib/modules/overview/contract";
import { describeWaiting } from "./describe-waiting";

const AT_FIRST = 5;

export function WaitingList(): ReactNode {
  const { items = [], count, dismiss } = useWaiting();
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? items : items.slice(0, AT_FIRST);

  return (
    <Section id="waiting" title="Waiting for you" count={count || undefined}>
      {count === 0 ? (
        <Empty>
          Nothing needs you. Your tasks, concerns, stuck sessions and doubtful decisions come here.
        </Empty>
      ) : (
        <ul className="card divide-y divide-line overflow-hidden">
          {shown.map((item) => (
            <WaitingRow key={item.id} item={item} onDismiss={() => dismiss(item.id)} />
          ))}
        </ul>
      )}
      {shown.length < items.length ? (
        <Button tone="quiet" size="small" className="mt-2" onClick={() => setShowsAll(true)}>
          Show more
        </Button>
      ) : (
        count > items.length && (
          <p className="mt-2 text-xs text-faint">
            {formatNumber(count - items.length)} older ones are in their rooms.
          </p>
        )
      )}
    </Section>
  );
}

function WaitingRow({ item, onDismiss }: { item: WaitingItem; onDismiss: () => void }): ReactNode {
  const { headline, href } = describeWaiting(item);
  const move = useOperation(setEventStatus);
  const resolve = (): void => move.mutate({ room: item.room, id: item.id, status: "resolved" });

  return (
    <li className="relative flex gap-3 py-3 pr-2 pl-4 hover:bg-paper/60">
      <span className="mt-1.5 size-2 shrink-0 rounded-full bg-amber-solid" />
      <div className="min-w-0 flex-1">
        <Link href={href} className="text-sm font-semibold after:absolute after:inset-0">
          {headline}
        </Link>
        <p className="line-clamp-2 text-sm text-soft">{item.text}</p>
        <p className="mt-1 text-xs text-faint">
          {item.room} · <Ago time={item.since} />
        </p>
        <ErrorNotice error={move.error} className="mt-2" />
      </div>
      {LEDGER_KINDS.includes(item.kind) ? (
        <Button
          tone="quiet"
          size="icon"
          className="relative"
          aria-label="Resolve"
          onClick={resolve}
        >
          <Check />
        </Button>
      ) : (
        <Button
          tone="quiet"
          size="icon"
          className="relative"
          aria-label="Dismiss"
          onClick={onDismiss}
        >
          <X />
        </Button>
      )}
    </li>
  );
}
