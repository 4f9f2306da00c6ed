import clsx from "clsx";
import type { ReactNode } from "react";

const TONES = {
  plain: "bg-sunken text-soft",
  accent: "bg-accent-wash text-accent",
  amber: "bg-amber-wash text-amber ring-1 ring-amber-line ring-inset",
};

export type BadgeTone = keyof typeof TONES;

export function Badge({
  tone = "plain",
  children,
}: {
  tone?: BadgeTone;
  children: ReactNode;
}): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex max-w-full shrink-0 items-center gap-1.5 rounded-full px-2 py-px text-xs font-medium",
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}
