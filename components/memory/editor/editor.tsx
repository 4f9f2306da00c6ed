import { type FormEvent, type ReactNode, useId, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { type MemoryView, writeMemories } from "@/lib/modules/memory/contract";
import { Conflict } from "./conflict";
import { DiscardButton } from "./discard-button";
import { type Draft, findJsonFault, toItem } from "./draft";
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

  const form = useId();
  const [warnedOf, setWarnedOf] = useState<string>();
  const jsonFault = findJsonFault(draft);
  const isWarned = jsonFault !== undefined && warnedOf === draft.text;

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (isOutdated || save.isPending) return;
    if (jsonFault && !isWarned) return setWarnedOf(draft.text);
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
    <div className="card grid grid-cols-1 gap-4 p-5 sm:p-8">
      <h1 className="font-mono text-sm">{memoryKey}</h1>
      {isOutdated && <Conflict {...props} onDraft={resolve} />}
      <form id={form} onSubmit={submit} className="contents">
        <fieldset disabled={save.isPending} className="contents">
          <DraftFields
            room={room}
            memoryKey={memoryKey}
            draft={draft}
            takesFocus
            onDraft={onDraft}
          />
        </fieldset>
      </form>
      {isWarned && (
        <Notice role="alert">
          This is no longer valid JSON, so agents would get it as text. {jsonFault}
        </Notice>
      )}
      {!isOutdated && <ErrorNotice error={save.error} />}
      <div className="flex justify-end gap-2">
        <DiscardButton draft={draft} onDiscard={() => onDraft(undefined)}>
          Discard my edit
        </DiscardButton>
        <Button
          type="submit"
          form={form}
          tone="primary"
          disabled={isOutdated}
          isBusy={save.isPending}
        >
          {isWarned ? "Save as text" : "Save"}
        </Button>
      </div>
    </div>
  );
}
