import { Square, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { needsOf } from "@/components/table/needs-of";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import { changeNeed, type Me, type TableView } from "@/lib/modules/sessions/contract";

export function OwnTasks({ table, me }: { table: TableView; me: Me }): ReactNode {
  const needs = [...new Set([...needsOf(table, me.handle), ...me.can_change])];
  if (needs.length === 0) return null;
  return (
    <ul aria-label="Your tasks" className="divide-y divide-line">
      {needs.map((need) => (
        <li key={need} className="flex items-center gap-2 py-2">
          {me.finished.includes(need) ? (
            <SquareCheck className="text-accent" />
          ) : (
            <Square className="text-faint" />
          )}
          <span className="min-w-0 flex-1 font-semibold">{need}</span>
          {me.finished.includes(need) && <span className="text-xs text-faint">Done</span>}
          {me.can_change.includes(need) && (
            <DialogButton
              size="small"
              aria-label={`Give up ${need}`}
              dialog={(close) => <ChangeDialog room={table.session} need={need} onClose={close} />}
            >
              Give up
            </DialogButton>
          )}
        </li>
      ))}
    </ul>
  );
}

function ChangeDialog(props: { room: string; need: string; onClose: () => void }): ReactNode {
  const { room, need, onClose } = props;
  const change = useOperation(changeNeed);
  return (
    <FormDialog
      title={`Give up “${need}”?`}
      submitLabel="Reopen it"
      isGrave
      status={change}
      onSubmit={(field) =>
        change.mutate({ room, need, reason: field("reason") || null }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      <p className="text-soft">
        The same seats meet again on this need alone. Every other commitment stays as it is.
      </p>
      <TextField name="reason" label="Why (optional)" />
    </FormDialog>
  );
}
