import { Pencil } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useStored } from "@/components/hooks/use-stored";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";

interface Props {
  /** What it is, as it would follow "Edit the". */
  readonly what: string;
  /** Names its unsaved draft, which outlasts the sheet and a reload. */
  readonly draftKey: string;
  readonly value: string;
  readonly isLine?: boolean;
  readonly onSave: (text: string) => Promise<unknown>;
  /** How it looks while it is not being edited. */
  readonly children: ReactNode;
}

interface Draft {
  readonly text: string;
  /** The value when the edit began. */
  readonly base: string;
}

export function EditableText({
  what,
  draftKey,
  value,
  isLine,
  onSave,
  children,
}: Props): ReactNode {
  const [stored, store] = useStored(`task-draft:${draftKey}`, "sessionStorage");
  const [status, setStatus] = useState<"idle" | "saving" | "closed" | Error>("idle");
  const opener = useRef<HTMLButtonElement>(null);
  const draft = stored === undefined ? undefined : (JSON.parse(stored) as Draft);

  useEffect(() => {
    // After a slow save the person may be typing somewhere else.
    if (status === "closed" && document.activeElement === document.body) opener.current?.focus();
  }, [status]);

  if (!draft) {
    const open = (): void => {
      setStatus("idle");
      store(JSON.stringify({ text: value, base: value }));
    };
    return (
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1 self-center">{children}</div>
        <Button
          ref={opener}
          tone="quiet"
          size="icon"
          aria-label={`Edit the ${what}`}
          onClick={open}
        >
          <Pencil />
        </Button>
      </div>
    );
  }

  const isOvertaken = draft.base !== value && status !== "saving";
  const close = (): void => {
    store();
    setStatus("closed");
  };
  const save = (): void => {
    if (status === "saving") return;
    if (draft.text === value) return close();
    setStatus("saving");
    void onSave(isLine ? draft.text.replace(/\s*\n\s*/g, " ") : draft.text).then(close, setStatus);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const saves = event.key === "Enter" && (isLine || event.metaKey || event.ctrlKey);
    if (event.nativeEvent.isComposing || !(saves || event.key === "Escape")) return;
    event.preventDefault();
    if (!saves) close();
    else if (!isOvertaken) save();
  };

  return (
    <div className="grid grid-cols-1 gap-2">
      <textarea
        autoFocus
        aria-label={`The ${what}`}
        rows={isLine ? 2 : 8}
        value={draft.text}
        onChange={(event) => store(JSON.stringify({ ...draft, text: event.target.value }))}
        onKeyDown={onKeyDown}
        className="field"
      />
      {isOvertaken && (
        <Notice role="alert">
          Someone changed this meanwhile. It now reads:
          <p className="mt-1 whitespace-pre-wrap">{value}</p>
        </Notice>
      )}
      <ErrorNotice error={status instanceof Error && !isOvertaken ? status : null} />
      <div className="flex gap-2">
        <Button tone="primary" size="small" isBusy={status === "saving"} onClick={save}>
          {isOvertaken ? "Replace it" : "Save"}
        </Button>
        <Button tone="quiet" size="small" onClick={close}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
