import clsx from "clsx";
import type { ReactNode } from "react";
import { IntentLabel } from "@/components/table/intent-label";
import type { Side } from "./arrangements";
import { type Box, styleOf } from "./box";
import type { Remark } from "./remarks";

const SIDES: Record<Side, { align: string; tail: string; clamp: string }> = {
  top: {
    align: "items-end justify-center",
    tail: "-bottom-1.5 left-1/2 -ml-1.5 rotate-45",
    clamp: "line-clamp-4",
  },
  bottom: {
    align: "items-start justify-center",
    tail: "-top-1.5 left-1/2 -ml-1.5 rotate-225",
    clamp: "line-clamp-4",
  },
  left: {
    align: "items-center justify-end",
    tail: "-right-1.5 top-1/2 -mt-1.5 -rotate-45",
    clamp: "line-clamp-3",
  },
  right: {
    align: "items-center justify-start",
    tail: "-left-1.5 top-1/2 -mt-1.5 rotate-135",
    clamp: "line-clamp-3",
  },
};

interface Props {
  readonly remark: Remark;
  readonly isNewest: boolean;
  /** Without a place by its seat, it is shown whole and names its speaker. */
  readonly at?: { readonly side: Side; readonly box: Box };
}

export function Bubble({ remark, isNewest, at }: Props): ReactNode {
  const { from, to, intent, text } = remark;
  const look = at && SIDES[at.side];
  return (
    <div className={look && `absolute flex ${look.align}`} style={at && styleOf(at.box)}>
      <div
        data-bubble={from}
        title={text}
        className={clsx(
          "relative min-w-0 animate-arrive rounded-xl border bg-card px-3 py-1.5 text-[0.8rem] leading-[18px]",
          isNewest ? "border-accent shadow-md" : "border-line text-soft",
        )}
      >
        {look && (
          <span
            className={`absolute size-3 border-r border-b border-inherit bg-card ${look.tail}`}
          />
        )}
        <p className="flex h-[18px] items-center gap-1.5 text-xs text-faint">
          {!at && <span className="truncate font-semibold text-ink">{from}</span>}
          <IntentLabel intent={intent} />
          {to && <span className="truncate">to {to}</span>}
        </p>
        <p dir="auto" className={look?.clamp ?? "line-clamp-8"}>
          {text}
        </p>
      </div>
    </div>
  );
}
