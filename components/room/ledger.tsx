import { type ReactNode, useState } from "react";
import { type LedgerView, useLedger } from "@/components/hooks/use-ledger";
import { useOperation } from "@/components/hooks/use-operation";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Empty, Loaded, LoadMore } from "@/components/ui/loaded";
import { LongText } from "@/components/ui/long-text";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Segmented } from "@/components/ui/segmented";
import { Ago } from "@/components/ui/time";
import {
  eventOf,
  type EventStatus,
  type Message,
  setEventStatus,
} from "@/lib/modules/messages/contract";
import { Provenance } from "./provenance";

const VIEWS: Record<LedgerView, string> = { unresolved: "Open", resolved: "Resolved" };

const MOVES: Record<EventStatus, readonly { label: string; status: EventStatus }[]> = {
  open: [
    { label: "Start", status: "in_progress" },
    { label: "Resolve", status: "resolved" },
  ],
  in_progress: [{ label: "Resolve", status: "resolved" }],
  resolved: [{ label: "Reopen", status: "open" }],
};

export function Ledger({ room }: { room: string }): ReactNode {
  const [view, setView] = useState<LedgerView>("unresolved");
  const query = useLedger(room, view);

  return (
    <Section
      title="Ledger"
      count={query.data?.total || undefined}
      aside={<Segmented label="Show" options={VIEWS} value={view} onChange={setView} />}
    >
      <Loaded query={query} what="the ledger">
        {({ events }) =>
          events.length === 0 ? (
            <Empty>No {VIEWS[view].toLowerCase()} actions or concerns.</Empty>
          ) : (
            <ul className="card divide-y divide-line">
              {events.map((message) => (
                <Entry key={message.id} room={room} message={message} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <LoadMore query={query}>Show older</LoadMore>
    </Section>
  );
}

function Entry({ room, message }: { room: string; message: Message }): ReactNode {
  const move = useOperation(setEventStatus);
  const event = eventOf(message);
  const status = event?.status ?? "open";
  const needsAttention = event?.kind === "concern" && status !== "resolved";

  return (
    <li className="grid grid-cols-1 gap-1 py-3 pr-2.5 pl-4 text-sm">
      <div>
        <LongText text={message.content} limit={240} />
      </div>
      <Provenance event={event} />
      <div className="flex flex-wrap items-center gap-x-2 text-xs text-faint">
        <Badge tone={needsAttention ? "amber" : "plain"}>{event?.kind}</Badge>
        {status === "in_progress" && <Badge tone="accent">in progress</Badge>}
        <span>
          {message.sender_handle}
          {message.recipient_handle && ` → ${message.recipient_handle}`} ·{" "}
          <Ago time={message.created_at} />
        </span>
        <span className="ml-auto flex">
          {MOVES[status].map(({ label, status: next }) => (
            <Button
              key={label}
              tone="quiet"
              size="small"
              onClick={() => move.mutate({ room, id: message.id, status: next })}
            >
              {label}
            </Button>
          ))}
        </span>
      </div>
      <ErrorNotice error={move.error} />
    </li>
  );
}
