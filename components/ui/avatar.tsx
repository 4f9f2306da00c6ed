import clsx from "clsx";
import type { ReactNode } from "react";
import { hashName } from "./hash-name";

/** Muted, and none of them amber. */
const HUES = [25, 125, 160, 195, 230, 265, 300, 345];

const SIZES = {
  small: "size-5 text-[0.65rem]",
  normal: "size-7 text-[0.68rem]",
  large: "size-9 text-xs",
};

function colourOf(handle: string): string {
  const hue = HUES[hashName(handle) % HUES.length];
  return `light-dark(oklch(0.43 0.07 ${hue}), oklch(0.82 0.07 ${hue}))`;
}

/** From the last words, because a team's names often start alike: `claude-3f2a`, `claude-91bc`. */
function initialsOf(handle: string, count: number): string {
  const words = handle.match(/[\p{L}\p{N}]+/gu) ?? [handle];
  return words
    .slice(-count)
    .map(([initial]) => initial)
    .join("");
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
      data-initial={initialsOf(handle, size === "small" ? 1 : 2)}
      className={clsx(
        "inline-grid shrink-0 place-items-center rounded-full font-semibold uppercase before:content-[attr(data-initial)]",
        SIZES[size],
      )}
      style={{ color, background: `color-mix(in oklab, ${color} 17%, var(--color-card))` }}
    />
  );
}
