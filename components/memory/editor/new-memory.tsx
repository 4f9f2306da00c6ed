import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useId } from "react";
import { isRefusal } from "@/components/data/client";
import { useDraft } from "@/components/hooks/use-draft";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { ErrorNotice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import { keyOfFile, writeMemories } from "@/lib/modules/memory/contract";
import { DiscardButton } from "./discard-button";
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

  const form = useId();
  const typed = draft.key?.trim() ?? "";
  const key = keyOfFile(typed) ?? typed;
  const isTaken = isRefusal(save.error, 409) && save.error.code === "stale_version";

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const items = [toItem(draft, key, handle)];
    save.mutate({ room, items }, { onSuccess: ([memory]) => leave(memory?.key) });
  };

  return (
    <div className="card grid grid-cols-1 gap-4 p-5 sm:p-8">
      <h1 className="display text-4xl">A new memory</h1>
      <form id={form} onSubmit={submit} className="contents">
        <TextField
          label="Key"
          placeholder="decisions/database"
          hint="Its path in the room. What comes before a slash is its namespace."
          value={draft.key ?? ""}
          onChange={({ target }) => setDraft({ ...draft, key: target.value })}
          autoFocus
          required
        />
        <DraftFields room={room} memoryKey={key} draft={draft} onDraft={setDraft} />
      </form>
      <ErrorNotice error={isTaken ? TAKEN : save.error} />
      <div className="flex justify-end gap-2">
        <DiscardButton draft={draft} onDiscard={() => leave()}>
          Discard
        </DiscardButton>
        <Button type="submit" form={form} tone="primary" isBusy={save.isPending || save.isSuccess}>
          Save
        </Button>
      </div>
    </div>
  );
}
