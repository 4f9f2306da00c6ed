import clsx from "clsx";
import type { ReactNode } from "react";

/** Draws a share from 0 to 1 that is also given in words beside it. */
export function Meter({
  share,
  isWorrying,
  className,
}: {
  share: number;
  isWorrying?: boolean;
  className?: string;
}): ReactNode {
  return (
    <span aria-hidden className={clsx("block h-1 overflow-hidden rounded-full bg-line", className)}>
      <span
        className={clsx(
          "block h-full transition-[width]",
          isWorrying ? "bg-amber-solid" : "bg-accent",
        )}
        style={{ width: `${share * 100}%` }}
      />
    </span>
  );
}
