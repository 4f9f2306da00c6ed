import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { Notice } from "@/components/ui/notice";
import { writeMemories } from "@/lib/modules/memory/contract";
import { TheirChange } from "../their-change";
import { combine, tagsOf, toItem } from "./draft";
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
        <Button
          size="small"
          onClick={() => onDraft({ text: draft.text, tags: tagsOf(draft).join(", ") })}
        >
          Keep it as a new memory
        </Button>
      </Notice>
    );
  }

  const saveCopy = (): void => {
    const key = `${memoryKey}-copy-${latest.version}`;
    // A title that no heading gives is in the frontmatter, which the draft does not hold.
    const { title } = latest;
    const needsTitle =
      title && !before.includes(title) && !draft.base?.isObject && !draft.text.startsWith("---");
    const text = needsTitle
      ? `---\ntitle: ${JSON.stringify(title)}\n---\n${draft.text}`
      : draft.text;
    const tags = [...tagsOf(combine(draft, latest))];
    const item = {
      ...toItem({ ...draft, text }, key, handle),
      tags,
      base_hash: null,
      base_version: 0,
    };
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
        <Button tone="primary" size="small" onClick={() => onDraft(combine(draft, latest))}>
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
