import type { ReactNode } from "react";
import { Avatar } from "@/components/ui/avatar";
import { Badge } from "@/components/ui/badge";
import { Empty } from "@/components/ui/loaded";
import { LongText } from "@/components/ui/long-text";
import { Section } from "@/components/ui/section";
import type { SessionDetail } from "@/lib/modules/sessions/contract";
import { Offer } from "./offer";

export function SeatList({ session }: { session: SessionDetail }): ReactNode {
  const { seats, issues, pending_replies } = session;
  return (
    <Section title="Seats" count={seats.length}>
      {seats.length === 0 && <Empty>Nobody has taken a seat.</Empty>}
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(18rem,100%),1fr))] gap-3">
        {seats.map(({ handle, intent, position, is_person, dropped }) => (
          <li key={handle} className="card grid grid-cols-1 content-start gap-2 p-4 text-sm">
            <p className="flex flex-wrap items-center gap-2 font-semibold">
              <Avatar handle={handle} />
              {handle}
              {is_person && <Badge>person</Badge>}
              {dropped && <Badge>dropped</Badge>}
              {pending_replies.includes(handle) && <Badge tone="accent">yet to answer</Badge>}
            </p>
            <div className="text-soft">
              {intent ? <LongText text={intent} limit={320} /> : !position && "Stated no position."}
            </div>
            {position && (
              <p>
                <Offer offer={position} issues={issues} />
              </p>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
