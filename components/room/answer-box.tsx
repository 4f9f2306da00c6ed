import { type MouseEvent, type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { useStored } from "@/components/hooks/use-stored";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { answerQuestion } from "@/lib/modules/inbox/contract";

interface Props {
  /** The message's. */
  readonly id: string;
  readonly sender: string;
  readonly options?: readonly string[];
  /** An action or a concern, of which it is not plain that a reply closes it. */
  readonly resolves?: boolean;
  /** Otherwise the text field waits behind a button. */
  readonly isOpen?: boolean;
  readonly onAnswered?: () => void;
}

/** Answers a message: with one click on an option, or in words. */
export function AnswerBox({
  id,
  sender,
  options = [],
  resolves,
  isOpen,
  onAnswered,
}: Props): ReactNode {
  const [handle] = useOwnHandle();
  const [text = "", setText] = useStored(`draft:answer/${id}`, "sessionStorage");
  const [isOpened, setOpened] = useState(false);
  const answer = useOperation(answerQuestion);
  const hasField = isOpen || isOpened || text !== "";

  const send = async (answered: string): Promise<void> => {
    if (answer.isPending || answered.trim() === "") return;

    // The row may be gone by the time that the call settles, and `mutate` would then not call back.
    const result = await answer.mutateAsync({ id, handle, text: answered }).catch(() => undefined);
    if (!result) return;
    setText(undefined);
    onAnswered?.();
  };

  // The second half of a double click would land on the question that has moved up.
  const choose = (option: string) => (event: MouseEvent) => {
    if (event.detail <= 1) void send(option);
  };

  return (
    <div className="relative mt-2 grid grid-cols-1 gap-2">
      {(options.length > 0 || !hasField) && (
        <div className="flex flex-wrap gap-1.5">
          {options.map((option) => (
            <Button
              key={option}
              isBusy={answer.isPending}
              className="max-w-full shrink! py-1 text-left whitespace-normal!"
              onClick={choose(option)}
            >
              {option}
            </Button>
          ))}
          {!hasField && (
            <Button
              tone={options.length > 0 ? "quiet" : "plain"}
              size={options.length > 0 ? "normal" : "small"}
              onClick={() => setOpened(true)}
            >
              {options.length > 0 ? "Other…" : "Reply"}
            </Button>
          )}
        </div>
      )}

      {hasField && (
        <form
          className="flex items-end gap-2"
          onSubmit={(event) => {
            event.preventDefault();
            void send(text);
          }}
        >
          <textarea
            aria-label={`Reply to ${sender}`}
            placeholder={`Reply to ${sender}`}
            rows={1}
            autoFocus={isOpened}
            value={text}
            onChange={(event) => {
              setOpened(true);
              setText(event.target.value);
            }}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              void send(text);
            }}
            className="field field-sizing-content max-h-48 min-w-0 flex-1 resize-none"
          />
          <Button type="submit" tone="primary" isBusy={answer.isPending}>
            {resolves ? "Answer and resolve" : "Answer"}
          </Button>
        </form>
      )}
      <ErrorNotice error={answer.error} />
    </div>
  );
}
