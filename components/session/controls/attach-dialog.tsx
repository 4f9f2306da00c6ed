import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { FormDialog } from "@/components/ui/form-dialog";
import { SelectField } from "@/components/ui/select-field";
import { TextField } from "@/components/ui/text-field";
import { attachToOptions } from "@/lib/modules/sessions/contract";
import type { ControlProps } from "./control-props";

export function AttachDialog({ session, onClose }: ControlProps): ReactNode {
  const [handle] = useOwnHandle();
  const attach = useOperation(attachToOptions);
  const [issue, setIssue] = useState(session.issues[0] ?? "");

  const submit = (field: (name: string) => string): void => {
    const [option, description] = [field("option"), field("description")];
    const lines = field("tasks")
      .split("\n")
      .filter((line) => line.trim() !== "");
    attach.mutate(
      {
        room: session.display_name,
        handle,
        descriptions: description ? { [issue]: { [option]: description } } : null,
        tasks: lines.map((text) => ({ issue, option, text })),
        no_work: field("no work") ? [issue] : null,
      },
      { onSuccess: onClose },
    );
  };

  return (
    <FormDialog
      title="Say what an option means"
      submitLabel="Add to the option"
      status={attach}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <SelectField
          label="Issue"
          options={session.issues}
          value={issue}
          onChange={(event) => setIssue(event.target.value)}
        />
        <SelectField
          key={issue}
          name="option"
          label="Option"
          options={session.issue_options[issue] ?? []}
          defaultValue={session.current_offer?.[issue]}
        />
      </div>
      <TextField name="description" label="Its terms (optional)" maxLength={4000} />
      <label className="grid gap-1.5 font-medium">
        Tasks if it is chosen, one to a line (optional)
        <textarea
          name="tasks"
          rows={3}
          className="field font-normal"
          placeholder={"Set up the server @ops\nWrite the migration @api (after Set up)"}
        />
      </label>
      <label className="flex min-h-9 cursor-pointer items-center gap-2">
        <input type="checkbox" name="no work" /> This issue needs no work once it is decided
      </label>
      {session.round > 0 && (
        <p className="text-xs text-faint">
          It shows from the next round. If it changes the standing offer, every seat is asked again.
        </p>
      )}
    </FormDialog>
  );
}
