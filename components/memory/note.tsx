import { History, Pencil, TextCursorInput, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { historyHref, memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Ago } from "@/components/ui/time";
import { findKeyFault, type MemoryView, nameOf } from "@/lib/modules/memory/contract";
import { holdsObject } from "./editor/draft";
import { DeleteDialog, RenameDialog } from "./note-dialogs";
import { NoteText } from "./note-text";

export function Note({ memory, onEdit }: { memory: MemoryView; onEdit: () => void }): ReactNode {
  const { room_name: room, key, title } = memory;
  return (
    <article className="card p-5 sm:px-10 sm:py-8">
      <div className="flex flex-wrap items-center justify-end gap-1">
        <p className="mr-auto font-mono text-xs text-faint">{key}</p>
        <Link
          href={historyHref(room, key)}
          className={buttonClass({ tone: "quiet", size: "small" })}
        >
          <History /> History
        </Link>
        <Button size="small" onClick={onEdit}>
          <Pencil /> Edit
        </Button>
        <DialogButton
          tone="quiet"
          size="icon"
          aria-label="Rename this memory"
          dialog={(close) => <RenameDialog memory={memory} onClose={close} />}
        >
          <TextCursorInput />
        </DialogButton>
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
      {memory.superseded && <Superseded room={room} successor={memory.superseded_by} />}
      {memory.warning && <Notice className="mb-5">{memory.warning}</Notice>}
      <NoteBody memory={memory} />
    </article>
  );
}

export function NoteBody({ memory }: { memory: MemoryView }): ReactNode {
  const { room_name: room, key, title, content_text: text } = memory;
  if (holdsObject(memory))
    return <pre className="font-mono text-sm whitespace-pre-wrap">{text}</pre>;
  return (
    <NoteText room={room} memoryKey={key} text={withoutTitle(text, title)} className="prose-note" />
  );
}

function withoutTitle(text: string, title: string | null): string {
  const [opening = "", heading] = /^\s*#{1,6} (.*)/.exec(text) ?? [];
  return heading?.trim() === title ? text.slice(opening.length) : text;
}

function Superseded({ room, successor }: { room: string; successor?: string }): ReactNode {
  const name = successor && !findKeyFault(successor) && (
    <Link href={memoryHref(room, successor)} className="link">
      {successor}
    </Link>
  );
  return (
    <Notice className="mb-5">
      <strong className="font-semibold">Superseded</strong>
      {successor && <> by {name || successor}</>}. It no longer holds, and agents are not briefed on
      it.
    </Notice>
  );
}
