import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useCopy } from "@/components/hooks/use-copy";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import type { Membership } from "@/lib/transports/webmcp/tab-alliance";
import { usePrompt } from "./use-alliances";

export function BuilderPrompt({ membership }: { membership: Membership }): ReactNode {
  return (
    <Loaded query={usePrompt(membership)} what="the prompt">
      {(prompt) => <Prompt prompt={prompt} />}
    </Loaded>
  );
}

function Prompt({ prompt }: { prompt: string }): ReactNode {
  const shown = useRef<HTMLPreElement>(null);
  const { isCopied, ...handlers } = useCopy(prompt, shown);
  return (
    <>
      <pre
        ref={shown}
        role="group"
        aria-label="The prompt's text"
        tabIndex={0}
        className="max-h-72 overflow-y-auto rounded-xl bg-sunken p-4 font-mono text-xs leading-relaxed whitespace-pre-wrap"
      >
        {prompt}
      </pre>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button tone="primary" {...handlers}>
          {isCopied ? <Check /> : <Copy />}
          {isCopied ? "Copied" : "Copy the prompt"}
        </Button>
        <p className="text-xs text-faint">
          Paste it into your coding agent. It holds the check-in code, so do not publish it.
        </p>
      </div>
    </>
  );
}
