import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Offer } from "@/components/session/offer";
import { OfferTerms } from "@/components/session/option-list";
import { FormDialog } from "@/components/ui/form-dialog";
import { Segmented } from "@/components/ui/segmented";
import { TextField } from "@/components/ui/text-field";
import { type Action, replyToTick } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";
import { OfferFields, readOffer } from "./offer-fields";

const VOTES = { accept: "Accept", reject: "Reject" };

export function AnswerDialog({
  session,
  handle,
  onClose,
}: ControlProps & { handle: string }): ReactNode {
  const { display_name: room, round, current_offer, issues } = session;
  const reply = useOperation(replyToTick);
  const [action, setAction] = useState<Action>("accept");
  const mayCounter = session.rounds.at(-1)?.next_proposer_id === handle;
  const actions: Partial<Record<Action, string>> = mayCounter
    ? { ...VOTES, counter_offer: "Counter" }
    : VOTES;

  const submit = (field: (name: string) => string): void =>
    reply.mutate({
      room,
      handle,
      round,
      action,
      offer: action === "counter_offer" ? readOffer(session, field) : null,
      reasoning: field("reasoning") || null,
      confidence: field("confidence") ? Number(field("confidence")) / 100 : null,
    });

  return (
    <FormDialog
      title={`Round ${round}`}
      submitLabel="Send answer"
      status={reply}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{current_offer && <Offer offer={current_offer} issues={issues} />}</p>
      <OfferTerms session={session} />
      <div className="flex">
        <Segmented label="Your answer" options={actions} value={action} onChange={setAction} />
      </div>
      {action === "counter_offer" && <OfferFields session={session} />}
      <TextField name="reasoning" label="Why (optional)" />
      <TextField
        name="confidence"
        label="How sure you are, in per cent (optional)"
        type="number"
        min={0}
        max={100}
      />
    </FormDialog>
  );
}
