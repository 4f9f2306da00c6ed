import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { FormDialog } from "@/components/ui/form-dialog";
import { decideNegotiation } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";
import { OfferFields, readOffer } from "./offer-fields";

export function SettleDialog({ session, onClose }: ControlProps): ReactNode {
  const decide = useOperation(decideNegotiation);
  return (
    <FormDialog
      title="Settle it yourself"
      submitLabel="Settle session"
      status={decide}
      onSubmit={(field) =>
        decide.mutate({ room: session.display_name, offer: readOffer(session, field) })
      }
      onClose={onClose}
    >
      <p className="text-soft">It goes into the plan as your decision, and is not scored.</p>
      <OfferFields session={session} />
    </FormDialog>
  );
}
