import { Fingerprint } from "lucide-react";
import { type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { FormDialog } from "./form-dialog";

const HOLD_MS = 1200;

interface Props {
  readonly label: string;
  /** Asked of someone who presses it by keyboard or screen reader, where nothing can be held. */
  readonly question: string;
  readonly consequence: string;
  readonly confirmLabel: string;
  readonly onHeld: () => void;
}

/** For a promise. A tap, a scroll or a finger that slides off does nothing. */
export function HoldButton(props: Props): ReactNode {
  const { label, question, consequence, confirmLabel, onHeld } = props;
  const [state, setState] = useState<"idle" | "holding" | "short" | "confirming">("idle");
  const fill = useRef<HTMLSpanElement>(null);
  const cancel = useRef<() => void>(undefined);
  useEffect(() => () => cancel.current?.(), []);

  const finish = (): void => {
    cancel.current?.();
    setState("idle");
    onHeld();
  };

  const press = (event: PointerEvent): void => {
    if (event.button !== 0 || cancel.current) return;
    // A touch is captured by default, and would then never be seen to leave.
    event.currentTarget.releasePointerCapture(event.pointerId);
    // Not a CSS transition: under reduced motion too, it has to show how long is left.
    const filling = fill.current?.animate({ scale: ["0 1", "1 1"] }, HOLD_MS);
    const timer = setTimeout(finish, HOLD_MS);
    cancel.current = () => {
      clearTimeout(timer);
      filling?.cancel();
      cancel.current = undefined;
    };
    setState("holding");
  };

  const release = (): void => {
    if (!cancel.current) return;
    cancel.current();
    setState("short");
  };

  return (
    <div className="relative mb-1">
      <button
        type="button"
        aria-haspopup="dialog"
        onPointerDown={press}
        onPointerUp={release}
        onPointerLeave={release}
        onPointerCancel={release}
        onContextMenu={(event) => event.preventDefault()}
        onClick={(event) => event.detail === 0 && setState("confirming")}
        className="relative isolate flex min-h-12 w-full touch-pan-y items-center justify-center gap-2 overflow-hidden rounded-full border border-accent bg-card px-3 text-sm font-semibold select-none [-webkit-touch-callout:none] *:pointer-events-none hover:bg-accent-wash"
      >
        <span ref={fill} className="absolute inset-0 -z-1 origin-left scale-x-0 bg-accent/40" />
        <Fingerprint className="text-accent" />
        {label}
      </button>
      <p role="status" className="absolute inset-x-0 text-center text-xs text-faint">
        {state === "holding" && "Keep holding…"}
        {state === "short" && "Not yet. Hold until it fills."}
      </p>
      {state === "confirming" && (
        <FormDialog
          title={question}
          submitLabel={confirmLabel}
          onSubmit={finish}
          onClose={() => setState("idle")}
        >
          <p className="text-soft">{consequence}</p>
        </FormDialog>
      )}
    </div>
  );
}
