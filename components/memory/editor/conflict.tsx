import clsx from "clsx";
import { diffLines } from "diff";
import { useRouter } from "next/navigation";
import { type ReactNode, useMemo } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { Notice } from "@/components/ui/notice";
import { writeMemories } from "@/lib/modules/memory/contract";
import { combineEdits } from "./combine-edits";
import { draftOf, toItem } from "./draft";
import type { EditorProps } from "./editor";

/** Each way out keeps both texts. */
export function Conflict({ room, memoryKey, latest, draft, onDraft }: EditorProps): ReactNode {
  const [handle] = useOwnHandle();
  const router = useRouter();
  const copy = useOperation(writeMemories);
  const before = draft.base?.text ?? "";

  if (!latest) {
    return (
      <Notice role="alert">
        <p className="mb-2">This memory was deleted while you were editing. Your text is below.</p>
        <Button size="small" onClick={() => onDraft({ ...draft, base: undefined })}>
          Keep it as a new memory
        </Button>
      </Notice>
    );
  }

  const combine = (): void => {
    const text = combineEdits(before, latest.content_text, draft.text);
    onDraft({ ...draftOf(latest), tags: draft.tags, text });
  };

  const saveCopy = (): void => {
    const key = `${memoryKey}-copy-${latest.version}`;
    const item = { ...toItem(draft, key, handle), base_hash: null, base_version: 0 };
    const open = (): void => {
      onDraft(undefined);
      router.push(memoryHref(room, key));
    };
    copy.mutate({ room, items: [item] }, { onSuccess: open });
  };

  return (
    <Notice role="alert">
      <p>
        <strong className="font-semibold">
          {latest.updated_by} changed this memory while you were editing.
        </strong>{" "}
        Nothing is lost: their change is here, and your text is below.
      </p>
      <TheirChange before={before} after={latest.content_text} />
      <div className="flex flex-wrap gap-2">
        <Button tone="primary" size="small" onClick={combine}>
          Combine both
        </Button>
        <Button size="small" isBusy={copy.isPending} onClick={saveCopy}>
          Save mine as a copy
        </Button>
      </div>
      {copy.error && <p className="mt-2">{copy.error.message}</p>}
    </Notice>
  );
}

function TheirChange({ before, after }: { before: string; after: string }): ReactNode {
  const changes = useMemo(() => {
    const found = diffLines(`${before}\n`, `${after}\n`, { timeout: 500 });
    return (
      found?.filter(({ added, removed }) => added || removed) ?? [{ added: true, value: after }]
    );
  }, [before, after]);

  return (
    <div
      role="group"
      aria-label="Their change"
      tabIndex={0}
      className="my-3 max-h-56 overflow-y-auto rounded-lg bg-card font-mono text-xs leading-relaxed whitespace-pre-wrap"
    >
      {changes.length === 0 && <p className="px-3 py-1">Only its tags or other details changed.</p>}
      {changes.map(({ added, value }, index) => {
        const Change = added ? "ins" : "del";
        return (
          <Change
            key={index}
            className={clsx(
              "block px-3 py-1",
              added ? "bg-accent-wash no-underline" : "text-faint",
            )}
          >
            {value}
          </Change>
        );
      })}
    </div>
  );
}
