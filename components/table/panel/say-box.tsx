import { Hourglass } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import {
  askToSay,
  MAX_LINE_LENGTH,
  type Me,
  readSentence,
  sayLine,
} from "@/lib/modules/sessions/contract";

const COUNT_FROM = 40;

interface Props {
  readonly room: string;
  readonly handle: string;
  readonly others: readonly string[];
  readonly me?: Me;
}

/** A person with no hosted agent to speak for them says the line themselves. */
export function SayBox({ room, handle, others, me }: Props): ReactNode {
  const [text, setText] = useState("");
  const [ask, say] = [useOperation(askToSay), useOperation(sayLine)];
  const left = MAX_LINE_LENGTH - [...text].length;

  const sentence = readSentence(text, others);

  const send = (): void => {
    // What was typed while it was on its way is kept.
    const options = { onSuccess: () => setText((now) => (now === text ? "" : now)) };
    const intent = sentence.text.endsWith("?") ? "ask" : "answer";
    if (me) ask.mutate({ room, text }, options);
    else say.mutate({ room, handle, ...sentence, intent }, options);
  };

  return (
    <form
      className="grid grid-cols-1 gap-2 border-t border-line p-3"
      onSubmit={(event) => {
        event.preventDefault();
        send();
      }}
    >
      <div role="status" className="text-xs text-soft empty:hidden">
        {me?.waiting_to_say && (
          <p className="flex gap-2 rounded-xl border border-dashed border-edge px-3 py-2">
            <Hourglass className="text-faint" />
            <span className="min-w-0">Your agent will say: “{me.waiting_to_say}”</span>
          </p>
        )}
      </div>
      <div className="flex gap-2">
        <input
          aria-label="Say something to the others"
          placeholder={me ? "Tell them I can only do mornings" : "Say something to the others"}
          autoComplete="off"
          enterKeyHint="send"
          required
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="field rounded-full px-4"
        />
        <Button type="submit" isBusy={ask.isPending || say.isPending}>
          Say
        </Button>
      </div>
      {sentence.to && (
        <p className="px-4 text-xs text-faint">
          To {sentence.to}, in everyone’s hearing: “{sentence.text}”
        </p>
      )}
      {left <= COUNT_FROM && (
        <p className={left < 0 ? "text-xs text-amber" : "text-xs text-faint"}>
          {left < 0 ? `${-left} too many` : `${left} left`} of {MAX_LINE_LENGTH} characters
        </p>
      )}
      <ErrorNotice error={ask.error ?? say.error} />
    </form>
  );
}
