import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { ErrorNotice } from "@/components/ui/notice";
import { SelectField } from "@/components/ui/select-field";
import { TextField } from "@/components/ui/text-field";
import { formatMinutes } from "@/components/ui/wording";
import {
  effortSchema,
  type NeedOffer,
  offerOnNeed,
  type TableView,
} from "@/lib/modules/sessions/contract";

export function OwnOffers({ table, handle }: { table: TableView; handle: string }): ReactNode {
  const withdraw = useOperation(offerOnNeed);
  const needs = table.needs.filter(({ open }) => open);
  return (
    <>
      <ul aria-label="Your offers" className="divide-y divide-line">
        {needs.map(({ title: need }) => {
          const offer = table.offers.find((each) => each.seat === handle && each.need === need);
          const about = { room: table.session, handle, need };
          return (
            <li key={need} className="flex items-center gap-1 py-2">
              <p className="min-w-0 flex-1">
                <span className={offer ? "font-semibold" : "text-soft"}>{need}</span>
                {offer && (
                  <span className="block text-xs text-accent">
                    {formatMinutes(offer.minutes)}
                    {offer.guessed && " (a guess)"}, {offer.effort} effort
                  </span>
                )}
              </p>
              {offer && (
                <Button
                  tone="quiet"
                  size="small"
                  aria-label={`Withdraw from ${need}`}
                  onClick={() => withdraw.mutate({ ...about, withdraw: true })}
                >
                  Withdraw
                </Button>
              )}
              <DialogButton
                size="small"
                aria-label={`${offer ? "Edit your offer" : "Offer"} on ${need}`}
                dialog={(close) => <OfferDialog about={about} offer={offer} onClose={close} />}
              >
                {offer ? "Edit" : "Offer"}
              </DialogButton>
            </li>
          );
        })}
      </ul>
      <ErrorNotice error={withdraw.error} />
    </>
  );
}

interface DialogProps {
  readonly about: { room: string; handle: string; need: string };
  readonly offer?: NeedOffer;
  readonly onClose: () => void;
}

function OfferDialog({ about, offer, onClose }: DialogProps): ReactNode {
  const send = useOperation(offerOnNeed);
  const submit = (field: (name: string) => string): void =>
    send.mutate(
      { ...about, minutes: Number(field("minutes")), effort: effortSchema.parse(field("effort")) },
      { onSuccess: onClose },
    );
  return (
    <FormDialog
      title={about.need}
      submitLabel="Offer"
      status={send}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="text-soft">Everyone sees an offer. It does not bind you.</p>
      <TextField
        name="minutes"
        label="Minutes it would take you"
        type="number"
        inputMode="numeric"
        min={0}
        defaultValue={offer?.minutes}
        required
      />
      <SelectField
        name="effort"
        label="Effort for you"
        options={effortSchema.options}
        defaultValue={offer?.effort ?? "medium"}
      />
    </FormDialog>
  );
}
