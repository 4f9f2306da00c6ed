import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { FormDialog } from "@/components/ui/form-dialog";
import { SelectField } from "@/components/ui/select-field";
import { dropSeat } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";

export function DropDialog({ session, onClose }: ControlProps): ReactNode {
  const drop = useOperation(dropSeat);
  const handles = [...new Set([...session.waiting_for, ...session.participants])];
  return (
    <FormDialog
      title="Drop a seat"
      submitLabel="Drop seat"
      isGrave
      status={drop}
      onSubmit={(field) =>
        drop.mutate({ room: session.display_name, handle: field("handle") }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      <p className="text-soft">
        For an agent that has stopped answering. The others go on without it.
      </p>
      <SelectField name="handle" label="Seat" options={handles} />
    </FormDialog>
  );
}
