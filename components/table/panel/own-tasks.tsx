import { Square, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { buttonClass } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { channelHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { TextField } from "@/components/ui/text-field";
import { changeNeed, type Me, type TableView } from "@/lib/modules/sessions/contract";

export function OwnTasks({ table, me }: { table: TableView; me: Me }): ReactNode {
  if (me.live_change) {
    return (
      <Link href={channelHref(me.live_change)} className={buttonClass({ tone: "primary" })}>
        Join the change
      </Link>
    );
  }
  const unowned = me.can_change.filter((need) => !me.holds.includes(need));
  const reopen = (need: string, isOwn: boolean): ReactNode => (
    <DialogButton
      size="small"
      aria-label={`${isOwn ? "Give up" : "Reopen"} ${need}`}
      dialog={(close) => (
        <ChangeDialog room={table.session} need={need} isOwn={isOwn} onClose={close} />
      )}
    >
      {isOwn ? "Give up" : "Reopen"}
    </DialogButton>
  );

  return (
    <>
      {me.holds.length > 0 && (
        <ul aria-label="Your tasks" className="divide-y divide-line">
          {me.holds.map((need) => (
            <li key={need} className="flex items-center gap-2 py-2">
              {me.finished.includes(need) ? (
                <SquareCheck className="text-accent" />
              ) : (
                <Square className="text-faint" />
              )}
              <span className="min-w-0 flex-1 font-semibold">{need}</span>
              {me.finished.includes(need) && <span className="text-xs text-faint">Done</span>}
              {me.can_change.includes(need) && reopen(need, true)}
            </li>
          ))}
        </ul>
      )}
      {unowned.length > 0 && (
        <ul aria-label="Nobody’s tasks" className="divide-y divide-line">
          {unowned.map((need) => (
            <li key={need} className="flex items-center gap-2 py-2">
              <p className="min-w-0 flex-1 text-soft">
                {need} <span className="block text-xs text-amber">Nobody has taken this</span>
              </p>
              {reopen(need, false)}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

interface DialogProps {
  readonly room: string;
  readonly need: string;
  readonly isOwn: boolean;
  readonly onClose: () => void;
}

function ChangeDialog({ room, need, isOwn, onClose }: DialogProps): ReactNode {
  const change = useOperation(changeNeed);
  return (
    <FormDialog
      title={`${isOwn ? "Give up" : "Reopen"} “${need}”?`}
      submitLabel="Reopen it"
      isGrave={isOwn}
      status={change}
      onSubmit={(field) =>
        change.mutate({ room, need, reason: field("reason") || null }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      <p className="text-soft">
        The same seats meet again on this need alone. Every other commitment stays as it is.
        {!isOwn && " To take it yourself, make an offer on it there."}
      </p>
      <TextField name="reason" label="Why (optional)" />
    </FormDialog>
  );
}
