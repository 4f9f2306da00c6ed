import clsx from "clsx";
import type { ReactNode } from "react";
import { hashName } from "./hash-name";

/** Muted, and none of them amber. */
const HUES = [25, 125, 160, 195, 230, 265, 300, 345];

const SIZES = {
  small: "size-5 text-[0.56rem] tracking-tight",
  normal: "size-7 text-[0.68rem]",
  large: "size-9 text-xs",
};

function colourOf(handle: string): string {
  const hue = HUES[hashName(handle) % HUES.length];
  return `light-dark(oklch(0.43 0.07 ${hue}), oklch(0.82 0.07 ${hue}))`;
}

/** Two at every size, because a team's names start or end alike: `claude-3f2a`, `cli-agent`, `agent2`. */
function initialsOf(handle: string): string {
  const words = handle.match(/[\p{L}\p{N}]+/gu) ?? [handle];
  const initials = words
    .slice(-2)
    .map(([initial]) => initial)
    .join("");
  return words.length > 1 ? initials : initials + (/(?<=.)\d$/.exec(handle)?.[0] ?? "");
}

export function Avatar({
  handle,
  size = "normal",
}: {
  handle: string;
  size?: keyof typeof SIZES;
}): ReactNode {
  const color = colourOf(handle);
  return (
    <span
      aria-hidden
      data-initial={initialsOf(handle)}
      className={clsx(
        "inline-grid shrink-0 place-items-center rounded-full font-semibold uppercase before:content-[attr(data-initial)]",
        SIZES[size],
      )}
      style={{ color, background: `color-mix(in oklab, ${color} 17%, var(--color-card))` }}
    />
  );
}
