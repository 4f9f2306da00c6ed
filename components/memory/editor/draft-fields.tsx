import { type ReactNode, useState } from "react";

import { Segmented } from "@/components/ui/segmented";
import { TextField } from "@/components/ui/text-field";
import { NoteText } from "../note-text";
import type { Draft } from "./draft";

const VIEWS = { write: "Write", preview: "Preview" };

interface Props {
  readonly draft: Draft;
  readonly room: string;
  readonly memoryKey: string;
  readonly takesFocus?: boolean;
  readonly onDraft: (draft: Draft) => void;
}

export function DraftFields({ room, memoryKey, draft, takesFocus, onDraft }: Props): ReactNode {
  const [view, setView] = useState<keyof typeof VIEWS>("write");
  return (
    <>
      <div className="flex">
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
      </div>
      <textarea
        hidden={view !== "write"}
        autoFocus={takesFocus}
        aria-label="Text"
        placeholder="Markdown"
        value={draft.text}
        onChange={(event) => onDraft({ ...draft, text: event.target.value })}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) {
            event.currentTarget.form?.requestSubmit();
          }
        }}
        className="field field-sizing-content max-h-[65dvh] min-h-56 font-mono leading-relaxed"
      />
      {view === "preview" && (
        <NoteText
          room={room}
          memoryKey={memoryKey}
          text={draft.text}
          className="prose-note min-h-56"
        />
      )}
      <TextField
        label="Tags"
        placeholder="Separated by commas"
        value={draft.tags ?? draft.base?.tags.join(", ") ?? ""}
        onChange={(event) => onDraft({ ...draft, tags: event.target.value })}
      />
    </>
  );
}
