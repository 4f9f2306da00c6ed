import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { SelectField } from "@/components/ui/select-field";
import { dropSeat } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";
import { openIssues } from "./offer-fields";
import { SettleDialog } from "./settle-dialog";

export function DropDialog({ session, onClose }: ControlProps): ReactNode {
  const drop = useOperation(dropSeat);
  const handles = [...new Set([...session.waiting_for, ...session.participants])];
  const [isSettling, setSettling] = useState(false);
  const endsSession = session.stage !== "join" && session.participants.length <= 2;

  if (isSettling) return <SettleDialog session={session} onClose={onClose} />;
  return (
    <FormDialog
      title="Drop a seat"
      submitLabel={endsSession ? "Drop seat and end" : "Drop seat"}
      isGrave
      status={drop}
      onSubmit={(field) =>
        drop.mutate({ room: session.display_name, handle: field("handle") }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      {endsSession ? (
        <Notice>
          <p>A session needs two seats. If you drop one of these, it ends with no agreement.</p>
          {openIssues(session).length > 0 && (
            <Button tone="primary" size="small" className="mt-2" onClick={() => setSettling(true)}>
              Settle it instead
            </Button>
          )}
        </Notice>
      ) : (
        <p className="text-soft">
          For an agent that has stopped answering. The others go on without it.
        </p>
      )}
      <SelectField name="handle" label="Seat" options={handles} />
    </FormDialog>
  );
}
