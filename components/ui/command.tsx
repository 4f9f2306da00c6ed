import clsx from "clsx";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useCopy } from "@/components/hooks/use-copy";
import { Button } from "./button";

interface Props {
  readonly kind?: "command" | "link" | "token" | "code";
  readonly children: string;
}

/** A line to copy: one to type in a terminal, or a link or code to pass on. */
export function Command({ kind = "command", children }: Props): ReactNode {
  const code = useRef<HTMLElement>(null);
  const { isCopied, ...handlers } = useCopy(children, code);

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
        {...handlers}
      >
        {isCopied ? <Check className="text-accent" /> : <Copy />}
      </Button>
    </div>
  );
}
