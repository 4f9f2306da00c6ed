import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { closeTable } from "@/lib/modules/sessions/contract";

export function CloseTableButton({ room }: { room: string }): ReactNode {
  const close = useOperation(closeTable);
  return (
    <DialogButton
      tone="quiet"
      size="small"
      dialog={(onClose) => (
        <FormDialog
          title="Close this Table?"
          submitLabel="Close and erase"
          isGrave
          status={close}
          onSubmit={() => close.mutate({ room })}
          onClose={onClose}
        >
          <p className="text-soft">
            Everyone’s private answers are erased, and nobody can give up a task here afterwards.
            The plan and the talk stay.
          </p>
        </FormDialog>
      )}
    >
      Close the Table
    </DialogButton>
  );
}
