import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { AnswerDialog } from "@/components/session/controls/answer-dialog";
import { Offer } from "@/components/session/offer";
import type { Sitting } from "@/components/table/sitting";
import { Button, buttonClass } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { ErrorNotice } from "@/components/ui/notice";
import { type AskKind, markReady, type Me, passTurn } from "@/lib/modules/sessions/contract";
import { BriefForm } from "./brief-form";
import { OwnOffers } from "./own-offers";

interface Props {
  readonly kind: AskKind;
  readonly sitting: Sitting;
  readonly handle: string;
  readonly me?: Me;
}

/** The means to do what the Table asks of the viewer's seat. */
export function Ask({ kind, sitting: { session, table }, handle, me }: Props): ReactNode {
  const [ready, pass] = [useOperation(markReady), useOperation(passTurn)];
  const asSeat = { room: table.session, handle };

  switch (kind) {
    case "brief":
      return <BriefForm table={table} session={session} saved={me?.brief ?? null} />;
    case "offer":
      return (
        <>
          <OwnOffers table={table} handle={handle} />
          <ErrorNotice error={ready.error} />
          <Button
            tone="primary"
            isBusy={ready.isPending}
            onClick={() => ready.mutate({ ...asSeat, stage: "offers" })}
          >
            My offers are ready
          </Button>
        </>
      );
    case "talk":
      return (
        <>
          <ErrorNotice error={pass.error} />
          <Button isBusy={pass.isPending} onClick={() => pass.mutate(asSeat)}>
            Pass
          </Button>
        </>
      );
    case "commit":
      return (
        <a href="#plans" className={buttonClass({ tone: "primary" })}>
          <ArrowDown /> See the plans
        </a>
      );
    case "reply":
      return (
        <>
          <p>
            <Offer offer={session.current_offer ?? {}} issues={session.issues} />
          </p>
          <DialogButton
            key={session.round}
            tone="primary"
            dialog={(close) => <AnswerDialog session={session} handle={handle} onClose={close} />}
          >
            {session.rounds.at(-1)?.next_proposer_id === handle ? "Answer or counter" : "Answer"}
          </DialogButton>
        </>
      );
  }
}
