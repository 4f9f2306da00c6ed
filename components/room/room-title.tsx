import { Pencil } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { ErrorNotice } from "@/components/ui/notice";
import { setPlanTitle } from "@/lib/modules/plan/contract";

const TYPE = "display text-4xl sm:text-6xl";

export function RoomTitle({ room, title }: { room: string; title: string | null }): ReactNode {
  const [handle] = useOwnHandle();
  const rename = useOperation(setPlanTitle);
  const [mode, setMode] = useState<"shown" | "editing" | "edited">("shown");
  const button = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (mode === "edited" && document.activeElement === document.body) button.current?.focus();
  }, [mode]);

  const finish = (): void => {
    rename.reset();
    setMode("edited");
  };

  const save = (text: string): void => {
    if (rename.isPending) return;
    if (text.trim() === "" || text === title) finish();
    else rename.mutate({ room, text, handle }, { onSuccess: finish });
  };

  if (mode !== "editing") {
    return (
      <h1 className={TYPE}>
        <button
          ref={button}
          type="button"
          title="Edit the title"
          onClick={() => setMode("editing")}
          className="group cursor-text rounded-lg py-1 text-left"
        >
          {title ?? room}
          <Pencil className="ml-3 inline align-baseline text-edge group-hover:text-accent" />
        </button>
      </h1>
    );
  }

  return (
    <>
      <input
        autoFocus
        aria-label="Room title"
        placeholder="What is this room for?"
        defaultValue={title ?? ""}
        onFocus={(event) => event.target.select()}
        onBlur={(event) => save(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || !["Enter", "Escape"].includes(event.key)) return;
          event.preventDefault();
          if (event.key === "Escape") event.currentTarget.value = "";
          save(event.currentTarget.value);
        }}
        className={`${TYPE} h-[calc(1.1em+0.5rem)] w-full shadow-[0_2px_var(--color-accent)] outline-none`}
      />
      <ErrorNotice error={rename.error} className="mt-3" />
    </>
  );
}
