import clsx from "clsx";
import type { ReactNode } from "react";
import type { Sitting } from "@/components/table/sitting";
import { Avatar } from "@/components/ui/avatar";
import { Badge } from "@/components/ui/badge";
import type { Me, TableView } from "@/lib/modules/sessions/contract";
import { Ask } from "./ask";
import { BriefForm } from "./brief-form";
import { Fold } from "./fold";
import { OwnOffers } from "./own-offers";
import { OwnTasks } from "./own-tasks";

interface Props {
  readonly sitting: Sitting;
  readonly handle: string;
  readonly me?: Me;
}

const REPLY: Me["asked"] = { kind: "reply", text: "Answer the standing offer." };

export function OwnSeat({ sitting, handle, me }: Props): ReactNode {
  const { session, table } = sitting;
  const owesReply = table.stage === "rounds" && session.pending_replies.includes(handle);
  const asked = owesReply ? REPLY : me?.asked;

  const canOffer = table.kind === "needs" && ["offers", "talk", "commit"].includes(table.stage);
  const canBrief = me && table.stage !== "done";

  return (
    <section
      aria-label="Your seat"
      className={clsx("card overflow-hidden text-sm", asked && "border-amber-line")}
    >
      <div className={clsx("flex items-start gap-3 p-4", asked && "bg-amber-wash")}>
        <Avatar handle={handle} size="large" />
        <div className="min-w-0 flex-1">
          <div className="flex items-center justify-between gap-2">
            <h2 className="truncate font-semibold">{handle}</h2>
            <Badge tone={asked ? "amber" : "plain"}>{asked ? "Your turn" : "Your seat"}</Badge>
          </div>
          <p role="status" className="text-soft">
            {asked?.text ?? describeRest(table, me)}
          </p>
        </div>
      </div>
      <div className="grid grid-cols-1 gap-3 border-t border-line px-4 py-3 empty:hidden">
        {asked && <Ask kind={asked.kind} sitting={sitting} handle={handle} me={me} />}
        {me && table.stage === "done" && <OwnTasks table={table} me={me} />}
      </div>
      {canOffer && asked?.kind !== "offer" && (
        <Fold title="Your offers">
          {table.stage === "commit" && (
            <p className="text-xs text-faint">If you change one, the plans are made again.</p>
          )}
          <OwnOffers table={table} handle={handle} />
        </Fold>
      )}
      {canBrief && asked?.kind !== "brief" && (
        <Fold title="Your brief">
          <BriefForm table={table} session={session} saved={me.brief} />
        </Fold>
      )}
    </section>
  );
}

function describeRest({ stage, agreed_plan, closed }: TableView, me?: Me): string {
  if (closed) return "The Table is closed, and your private answers are erased.";
  if (me?.live_change) return "A need has been reopened, and the seats are meeting on it.";
  if (agreed_plan) return `You committed to plan ${agreed_plan}.`;
  if (stage === "done") return "This session is over.";
  if (me?.choice) return `You chose plan ${me.choice}. You can switch until all agree.`;
  if (stage === "talk" && me) return "Your agent speaks for you. Nothing it says binds you.";
  return "Nothing is asked of you just now.";
}
