import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { client } from "@/components/data/client";
import { useAction } from "@/components/hooks/use-action";
import { useLogin } from "@/components/hooks/use-login";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { roomHref } from "@/components/ui/hrefs";
import { TextField } from "@/components/ui/text-field";
import { createRoom } from "@/lib/modules/rooms/contract";

export function NewRoomButton({ size }: { size?: "small" }): ReactNode {
  if (useLogin()?.rooms) return null;
  return (
    <DialogButton size={size} dialog={(close) => <NewRoomDialog onClose={close} />}>
      <Plus /> New room
    </DialogButton>
  );
}

function NewRoomDialog({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  // Not `useOperation`: the first room replaces the welcome, and this dialog, before that settles.
  const create = useAction({
    mutationFn: (field: (name: string) => string) =>
      client.call(createRoom, { name: field("name"), description: field("description") || null }),
    onSuccess: ({ name }) => router.push(roomHref(name)),
  });

  return (
    <FormDialog
      title="A new room"
      submitLabel="Create room"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextField
        name="name"
        label="Name"
        placeholder="checkout-rewrite"
        hint="Also the name of its folder: letters, digits, dots, hyphens and underscores."
        required
      />
      <TextField name="description" label="What it is for (optional)" />
    </FormDialog>
  );
}
