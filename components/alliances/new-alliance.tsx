import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import { addAlliance } from "@/lib/modules/node/contract";

export function NewAllianceButton(): ReactNode {
  return (
    <DialogButton size="small" dialog={(close) => <NewAllianceDialog onClose={close} />}>
      <Plus /> New alliance
    </DialogButton>
  );
}

function NewAllianceDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useOperation(addAlliance);
  const submit = (field: (name: string) => string): void => {
    const optional = (name: string): string | undefined => field(name) || undefined;
    const ends = optional("ends");
    const alliance = {
      id: field("id"),
      name: optional("name"),
      blurb: optional("blurb"),
      href: optional("href"),
      ends_at: ends && new Date(ends).toISOString(),
    };
    add.mutate(alliance, { onSuccess: onClose });
  };

  return (
    <FormDialog
      title="A new alliance"
      submitLabel="Add alliance"
      status={add}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        name="id"
        label="Id"
        placeholder="spring-jam"
        hint="What each node's manifest will name: lower-case letters, digits and hyphens."
        required
      />
      <TextField name="name" label="Name (optional)" />
      <TextField name="blurb" label="What it is for (optional)" />
      <TextField name="href" label="Its own site (optional)" type="url" />
      <TextField
        name="ends"
        label="Joining closes (optional)"
        type="datetime-local"
        max="9999-12-31T23:59"
      />
    </FormDialog>
  );
}
