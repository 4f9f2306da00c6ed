import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { client } from "@/components/data/client";
import { useAction } from "@/components/hooks/use-action";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { FormDialog } from "@/components/ui/form-dialog";
import { memoryHref } from "@/components/ui/hrefs";
import { Notice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import {
  deleteMemory,
  getMemory,
  keyOfFile,
  type MemoryView,
  moveMemory,
} from "@/lib/modules/memory/contract";
import { TheirChange } from "./their-change";

interface Props {
  readonly memory: MemoryView;
  readonly onClose: () => void;
}

export function DeleteDialog({ memory, onClose }: Props): ReactNode {
  const { room_name: room, key, content_hash: base_hash } = memory;
  const [seen] = useState(memory);
  const [handle] = useOwnHandle();
  const router = useRouter();
  const queryClient = useQueryClient();
  const remove = useAction({
    mutationFn: () => client.call(deleteMemory, { room, key, handle, base_hash }),
    onSuccess: () => router.replace(memoryHref(room)),
    onError: () => queryClient.invalidateQueries({ queryKey: [getMemory.name] }),
  });

  const hasChanged = seen.content_hash !== base_hash;
  return (
    <FormDialog
      title="Delete this memory?"
      submitLabel={hasChanged ? "Delete it anyway" : "Delete memory"}
      isGrave
      status={hasChanged ? { isPending: remove.isPending, error: null } : remove}
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    >
      {hasChanged && (
        <Notice role="alert">
          {memory.updated_by} changed this memory just now.
          <TheirChange before={seen.content_text} after={memory.content_text} />
        </Notice>
      )}
      <p className="text-soft">
        The file {memory.file_path} is erased. You can restore it from Recently deleted.
      </p>
    </FormDialog>
  );
}

export function RenameDialog({ memory: { room_name: room, key }, onClose }: Props): ReactNode {
  const [handle] = useOwnHandle();
  const router = useRouter();
  const move = useAction({
    mutationFn: (to: string) => client.call(moveMemory, { room, key, to, handle }),
    onSuccess: (moved) => router.replace(memoryHref(room, moved.key)),
  });

  return (
    <FormDialog
      title="Rename this memory"
      submitLabel="Rename"
      status={move}
      onSubmit={(field) => move.mutate(keyOfFile(field("key")) ?? field("key"))}
      onClose={onClose}
    >
      <TextField
        name="key"
        label="New key"
        hint="Its history goes along, and links to it are mended."
        defaultValue={key}
        required
      />
    </FormDialog>
  );
}
