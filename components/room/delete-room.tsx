import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { client } from "@/components/data/client";
import { useAction } from "@/components/hooks/use-action";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { deleteRoom } from "@/lib/modules/rooms/contract";

export function DeleteRoomButton({ room }: { room: string }): ReactNode {
  const router = useRouter();
  const remove = useAction({
    mutationFn: () => client.call(deleteRoom, { room }),
    onSuccess: () => router.replace("/"),
  });

  return (
    <DialogButton
      tone="quiet"
      size="icon"
      className="ml-auto"
      aria-label="Delete this room"
      dialog={(close) => (
        <FormDialog
          title={`Delete ${room}?`}
          submitLabel="Delete room"
          isGrave
          status={remove}
          onSubmit={() => remove.mutate()}
          onClose={close}
        >
          <p className="text-soft">
            Its messages and sessions go for good, and a live session ends. Its memory and plan move
            to the trash folder, from where you can bring them back.
          </p>
        </FormDialog>
      )}
    >
      <Trash2 />
    </DialogButton>
  );
}
