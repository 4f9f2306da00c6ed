import { useRouter } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { isRefusal } from "@/components/data/client";
import { useDraft } from "@/components/hooks/use-draft";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { ErrorNotice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import { keyOfFile, writeMemories } from "@/lib/modules/memory/contract";
import { draftOf, toItem } from "./draft";
import { DraftFields } from "./draft-fields";

const TAKEN = new Error("The room already has a memory with that key. Choose another.");

export function NewMemory({ room }: { room: string }): ReactNode {
  const [handle] = useOwnHandle();
  const [draft = draftOf(null), setDraft] = useDraft(room, "");
  const save = useOperation(writeMemories);
  const router = useRouter();

  const leave = (key?: string): void => {
    setDraft(undefined);
    router.replace(memoryHref(room, key));
  };

  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("key")).trim();
    const items = [toItem(draft, keyOfFile(typed) ?? typed, handle)];
    save.mutate({ room, items }, { onSuccess: ([memory]) => leave(memory?.key) });
  };

  return (
    <form onSubmit={submit} className="card grid grid-cols-1 gap-4 p-5 sm:p-8">
      <h1 className="display text-4xl">A new memory</h1>
      <TextField
        name="key"
        label="Key"
        placeholder="decisions/database"
        hint="Its path in the room. What comes before a slash is its namespace."
        autoFocus
        required
      />
      <DraftFields draft={draft} onDraft={setDraft} />
      <ErrorNotice error={isRefusal(save.error, 409) ? TAKEN : save.error} />
      <div className="flex justify-end gap-2">
        <Button tone="quiet" onClick={() => leave()}>
          Discard
        </Button>
        <Button type="submit" tone="primary" isBusy={save.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}
