import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Avatar } from "@/components/ui/avatar";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Ago } from "@/components/ui/time";
import { revokeToken, type TokenView } from "@/lib/modules/access/contract";

export function TokenRow({ token }: { token: TokenView }): ReactNode {
  const { id, handle, rooms, created_at, last_used_at } = token;
  const revoke = useOperation(revokeToken);
  return (
    <li className="flex items-center gap-3 py-3 text-sm">
      <Avatar handle={handle} />
      <div className="min-w-0 flex-1">
        <p>
          <span className="font-semibold">{handle}</span>{" "}
          <span className="text-soft">in {rooms?.join(", ") ?? "every room"}</span>
        </p>
        <p className="text-xs text-faint">
          Made <Ago time={created_at} /> · {last_used_at ? "used " : "not used yet"}
          {last_used_at && <Ago time={last_used_at} />}
        </p>
      </div>
      <DialogButton
        size="small"
        aria-label={`Revoke the token of ${handle}`}
        dialog={(close) => (
          <FormDialog
            title={`Revoke the token of ${handle}?`}
            submitLabel="Revoke"
            isGrave
            status={revoke}
            onSubmit={() => revoke.mutate({ id })}
            onClose={close}
          >
            <p className="text-soft">
              Its calls and open pages stop at once. What {handle} has written stays.
            </p>
          </FormDialog>
        )}
      >
        Revoke
      </DialogButton>
    </li>
  );
}
