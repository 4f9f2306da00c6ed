import { type ReactNode, useState } from "react";
import { useLogin } from "@/components/hooks/use-login";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Avatar } from "@/components/ui/avatar";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import { handleField } from "@/lib/platform/operations/fields";

export function OwnHandle(): ReactNode {
  const [handle] = useOwnHandle();
  const isFixed = useLogin()?.role === "member";
  if (isFixed) {
    return (
      <p className="flex items-center gap-1.5 px-2 text-xs font-medium text-soft">
        <Avatar handle={handle} size="small" />
        <span className="max-w-32 truncate max-sm:sr-only">{handle}</span>
      </p>
    );
  }
  return (
    <DialogButton
      tone="quiet"
      size="small"
      aria-label={`Change your name: ${handle}`}
      dialog={(close) => <RenameDialog onClose={close} />}
    >
      <Avatar handle={handle} size="small" />
      <span className="max-w-32 truncate max-sm:hidden">{handle}</span>
    </DialogButton>
  );
}

function RenameDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [handle, rename] = useOwnHandle();
  const [error, setError] = useState<Error | null>(null);

  const submit = (field: (name: string) => string): void => {
    const parsed = handleField.safeParse(field("handle"));
    if (!parsed.success) return setError(new Error(`A name ${parsed.error.issues[0]?.message}.`));
    rename(parsed.data);
    onClose();
  };

  return (
    <FormDialog
      title="Your name"
      submitLabel="Save"
      status={{ error }}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        name="handle"
        label="Name"
        defaultValue={handle}
        hint="It signs what you write here, and what agents address to it waits for you in the Hall."
        required
      />
    </FormDialog>
  );
}
