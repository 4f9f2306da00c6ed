import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { type Draft, isEdited } from "./draft";

interface Props {
  readonly draft: Draft;
  readonly onDiscard: () => void;
  readonly children: ReactNode;
}

/** Asks first, if there is anything to lose. Its dialog is a form, so it must stand outside the editor's. */
export function DiscardButton({ draft, onDiscard, children }: Props): ReactNode {
  if (!isEdited(draft)) {
    return (
      <Button tone="quiet" onClick={onDiscard}>
        {children}
      </Button>
    );
  }

  const ask = (close: () => void): ReactNode => (
    <FormDialog
      title="Discard what you wrote?"
      submitLabel="Discard it"
      isGrave
      onSubmit={onDiscard}
      onClose={close}
    >
      <p className="text-soft">It has not been saved, so no history has it.</p>
    </FormDialog>
  );
  return (
    <DialogButton tone="quiet" dialog={ask}>
      {children}
    </DialogButton>
  );
}
