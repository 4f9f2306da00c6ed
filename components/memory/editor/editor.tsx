import type { FormEvent, ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { type MemoryView, writeMemories } from "@/lib/modules/memory/contract";
import { Conflict } from "./conflict";
import { type Draft, toItem } from "./draft";
import { DraftFields } from "./draft-fields";

export interface EditorProps {
  readonly room: string;
  readonly memoryKey: string;
  /** The memory as it is now, which the stream keeps fresh. Null if there is none. */
  readonly latest: MemoryView | null;
  readonly draft: Draft;
  /** Without a draft, the editor closes. */
  readonly onDraft: (draft?: Draft) => void;
}

export function Editor(props: EditorProps): ReactNode {
  const { room, memoryKey, latest, draft, onDraft } = props;
  const [handle] = useOwnHandle();
  const save = useOperation(writeMemories);
  const isOutdated = latest?.content_hash !== draft.base?.hash && !save.isPending;

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (isOutdated || save.isPending) return;
    const items = [toItem(draft, memoryKey, handle)];
    // Unlike a callback, the promise settles even if the page has been left by then.
    save.mutateAsync({ room, items }).then(
      () => onDraft(undefined),
      () => undefined,
    );
  };

  const resolve = (resolved?: Draft): void => {
    save.reset();
    onDraft(resolved);
  };

  return (
    <form onSubmit={submit} className="card grid grid-cols-1 gap-4 p-5 sm:p-8">
      <h1 className="font-mono text-sm">{memoryKey}</h1>
      {isOutdated && <Conflict {...props} onDraft={resolve} />}
      <fieldset disabled={save.isPending} className="contents">
        <DraftFields draft={draft} savedTags={latest?.tags} takesFocus onDraft={onDraft} />
      </fieldset>
      {!isOutdated && <ErrorNotice error={save.error} />}
      <div className="flex justify-end gap-2">
        <Button tone="quiet" onClick={() => onDraft(undefined)}>
          Discard my edit
        </Button>
        <Button type="submit" tone="primary" disabled={isOutdated} isBusy={save.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}
