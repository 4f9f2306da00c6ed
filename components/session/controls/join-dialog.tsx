import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import { joinSession } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";

export function JoinDialog({ session, onClose }: ControlProps): ReactNode {
  const [handle] = useOwnHandle();
  const join = useOperation(joinSession);
  return (
    <FormDialog
      title={`Take a seat as ${handle}`}
      submitLabel="Join"
      status={join}
      onSubmit={(field) =>
        join.mutate({ room: session.display_name, agent_handle: handle, intent: field("intent") })
      }
      onClose={onClose}
    >
      <TextField
        name="intent"
        label="What you want"
        hint="Every seat reads this. Each round then waits for your answer."
        required
      />
    </FormDialog>
  );
}
