import type { ReactNode } from "react";
import { countOf } from "@/components/ui/wording";
import { splitOptions } from "./split-options";

/** How a typed list will be read. */
export function Understood({ text, noun }: { text: string; noun: string }): ReactNode {
  const items = splitOptions(text);
  if (items.length === 0) return null;
  return (
    <p className="col-span-full flex flex-wrap items-center gap-1 text-xs text-faint">
      {countOf(items.length, noun)}:
      {items.map((item, index) => (
        <span key={index} className="rounded-md border border-line px-1.5 leading-5 text-ink">
          {item}
        </span>
      ))}
    </p>
  );
}
