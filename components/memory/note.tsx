import { useMutation } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useCallback } from "react";
import { client } from "@/components/data/client";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { memoryHref } from "@/components/ui/hrefs";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import { Ago } from "@/components/ui/time";
import { deleteMemory, type MemoryView, nameOf } from "@/lib/modules/memory/contract";
import { holdsObject } from "./editor/draft";
import { resolveLink } from "./resolve-link";

export function Note({ memory, onEdit }: { memory: MemoryView; onEdit: () => void }): ReactNode {
  const { room_name: room, key, title, content_text: text } = memory;
  const resolve = useCallback((link: string) => resolveLink(room, key, link), [room, key]);

  return (
    <article className="card p-5 sm:px-10 sm:py-8">
      <div className="flex items-center gap-1">
        <p className="mr-auto font-mono text-xs text-faint">{key}</p>
        <Button size="small" onClick={onEdit}>
          <Pencil /> Edit
        </Button>
        <DialogButton
          tone="quiet"
          size="icon"
          aria-label="Delete this memory"
          dialog={(close) => <DeleteDialog memory={memory} onClose={close} />}
        >
          <Trash2 />
        </DialogButton>
      </div>
      <h1 className="display mt-2 text-4xl sm:text-5xl">{title ?? nameOf(key)}</h1>
      <p className="mt-3 mb-6 flex flex-wrap items-center gap-2 border-b border-line pb-5 text-xs text-faint">
        <span>
          Version {memory.version} by {memory.updated_by} · <Ago time={memory.updated_at} />
        </span>
        {memory.tags.map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
      </p>
      {memory.warning && <Notice className="mb-5">{memory.warning}</Notice>}
      {holdsObject(memory) ? (
        <pre className="font-mono text-sm whitespace-pre-wrap">{text}</pre>
      ) : (
        <Markdown text={withoutTitle(text, title)} resolve={resolve} className="prose-note" />
      )}
    </article>
  );
}

function withoutTitle(text: string, title: string | null): string {
  const [opening = "", heading] = /^\s*#{1,6} (.*)/.exec(text) ?? [];
  return heading?.trim() === title ? text.slice(opening.length) : text;
}

function DeleteDialog({ memory, onClose }: { memory: MemoryView; onClose: () => void }): ReactNode {
  const { room_name: room, key, content_hash: base_hash } = memory;
  const [handle] = useOwnHandle();
  const router = useRouter();
  const remove = useMutation({
    mutationFn: () => client.call(deleteMemory, { room, key, handle, base_hash }),
    onSuccess: () => router.replace(memoryHref(room)),
  });

  return (
    <FormDialog
      title="Delete this memory?"
      submitLabel="Delete memory"
      isGrave
      status={remove}
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    >
      <p className="text-soft">The file {memory.file_path} is erased.</p>
    </FormDialog>
  );
}
