import clsx from "clsx";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button";

interface Props {
  readonly kind?: "command" | "link";
  readonly children: string;
}

/** A line to copy: one to type in a terminal, or a link to pass on. */
export function Command({ kind = "command", children }: Props): ReactNode {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(children);
      setCopied(true);
    } catch {
      // Without the clipboard, selecting it is the next best thing.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  };

  return (
    <div className="flex items-center gap-2 rounded-xl bg-sunken py-1 pr-1 pl-3.5 text-left">
      <code
        ref={code}
        className={clsx(
          "min-w-0 flex-1 font-mono text-[0.8rem]",
          kind === "command" && "before:text-faint before:content-['$_']",
        )}
      >
        {children}
      </code>
      <Button
        tone="quiet"
        size="icon"
        aria-label={isCopied ? "Copied" : `Copy the ${kind}`}
        onClick={() => void copy()}
        onBlur={() => setCopied(false)}
      >
        {isCopied ? <Check className="text-accent" /> : <Copy />}
      </Button>
    </div>
  );
}
