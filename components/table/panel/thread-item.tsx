import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { IntentLabel } from "@/components/table/intent-label";
import { Avatar } from "@/components/ui/avatar";
import { LongText } from "@/components/ui/long-text";
import { EVERYONE, type LineView, type Stop } from "@/lib/modules/sessions/contract";

/** A plain message, which has no intent and belongs to no round. */
export type Chat = Pick<LineView, "id" | "from" | "text" | "ts"> & { readonly round: null };

const STOPS: Record<Stop["by"], string> = {
  privacy: "it held a private answer",
  steward: "the Steward held it",
};

export function ThreadItem({ item }: { item: LineView | Stop | Chat }): ReactNode {
  if ("by" in item) {
    return (
      <p className="flex gap-2.5 py-2 text-xs text-faint">
        <ShieldAlert className="mx-0.5" />A line from {item.from} was not sent: {STOPS[item.by]}.
      </p>
    );
  }

  const line = "intent" in item ? item : undefined;
  return (
    <div className="flex gap-2.5 py-2">
      <Avatar handle={item.from} size="small" />
      <div className="min-w-0 flex-1 text-soft">
        <p className="flex items-center justify-between gap-2 text-faint">
          <span className="min-w-0">
            <span className="font-semibold text-ink">{item.from}</span>
            {line && ` to ${line.to === EVERYONE ? "everyone" : line.to}`}
          </span>
          {line ? (
            <IntentLabel intent={line.intent} />
          ) : (
            <span className="eyebrow shrink-0">chat</span>
          )}
        </p>
        {line ? (
          <p dir="auto" className="whitespace-pre-line">
            {line.text}
          </p>
        ) : (
          <LongText text={item.text} limit={320} />
        )}
      </div>
    </div>
  );
}
