import { type FormEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";

interface Props {
  readonly label: string;
  readonly placeholder: string;
  /** The button's words. */
  readonly action: ReactNode;
  readonly autoFocus?: boolean;
  readonly onAdd: (text: string) => Promise<unknown>;
}

interface Failure {
  readonly text: string;
  readonly error: Error;
}

/** One line after another, without waiting. A line that fails is kept until it is sent or given up. */
export function AddForm({ label, placeholder, action, autoFocus, onAdd }: Props): ReactNode {
  const [text, setText] = useState("");
  const [failures, setFailures] = useState<readonly Failure[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());

  const send = (line: string): void => {
    queue.current = queue.current
      .then(() => onAdd(line))
      .catch((error: Error) => setFailures((earlier) => [...earlier, { text: line, error }]));
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (text.trim() === "") return;
    setText("");
    send(text);
  };
  const settle = (failure: Failure, then?: (line: string) => void): void => {
    setFailures((earlier) => earlier.filter((other) => other !== failure));
    then?.(failure.text);
  };

  return (
    <form onSubmit={submit}>
      <div className="flex gap-2">
        <input
          aria-label={label}
          placeholder={placeholder}
          autoComplete="off"
          autoFocus={autoFocus}
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="field"
        />
        <Button type="submit">{action}</Button>
      </div>
      {failures.map((failure, index) => (
        <Notice key={index} role="alert" className="mt-2">
          <p>
            <q className="font-medium">{failure.text}</q> was not saved. {failure.error.message}
          </p>
          <div className="mt-2 flex gap-2">
            <Button size="small" onClick={() => settle(failure, send)}>
              Try again
            </Button>
            <Button size="small" disabled={text !== ""} onClick={() => settle(failure, setText)}>
              Edit
            </Button>
            <Button size="small" tone="quiet" onClick={() => settle(failure)}>
              Discard
            </Button>
          </div>
        </Notice>
      ))}
    </form>
  );
}
