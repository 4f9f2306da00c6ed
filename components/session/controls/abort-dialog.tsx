import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import { abortNegotiation } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";

export function AbortDialog({ session, onClose }: ControlProps): ReactNode {
  const abort = useOperation(abortNegotiation);
  return (
    <FormDialog
      title="Abort this session?"
      submitLabel="Abort session"
      isGrave
      status={abort}
      onSubmit={(field) =>
        abort.mutate({ room: session.display_name, reason: field("reason") || null })
      }
      onClose={onClose}
    >
      <p className="text-soft">It ends with no agreement, and every seat is told.</p>
      <TextField name="reason" label="Why (optional)" />
    </FormDialog>
  );
}
