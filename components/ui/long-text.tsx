import { type ReactNode, useState } from "react";
import { Markdown } from "./markdown";

/** Markdown in a list, cut short until the reader asks for the rest. */
export function LongText({ text, limit = 700 }: { text: string; limit?: number }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const isLong = text.length > limit;
  const shown = isLong && !isWhole ? `${text.slice(0, limit).toWellFormed()}…` : text;
  return (
    <>
      <Markdown isTyped text={shown} className="leading-normal [&_p]:whitespace-pre-line" />
      {isLong && (
        <button type="button" className="link text-xs" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}
