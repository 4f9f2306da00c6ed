import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { formatSpan } from "@/components/ui/wording";
import {
  branchName,
  type Conflict,
  type ConflictedFile,
  describeConflict,
  describeLines,
  placeName,
} from "@/lib/modules/presence/contract";

interface Props {
  readonly conflict: Conflict;
  /** On the server's clock. */
  readonly now: number;
  readonly isOpen?: boolean;
}

export function ConflictNotice({ conflict, now, isOpen }: Props): ReactNode {
  const { sides, files, tried, brain_root, since_ms, checked_ms } = conflict;
  const withHunks = files.filter(({ hunks }) => hunks.length > 0);
  const hasLines = withHunks.some(({ hunks }) => hunks[0]?.sides[0]?.lines);
  const hosts = [...new Set(sides.map(({ host }) => host))];

  return (
    <Notice
      role="note"
      aria-label={tried ? "Conflict" : "Possible conflict"}
      className="mb-2.5 animate-arrive"
    >
      <p className="font-medium wrap-anywhere">{describeConflict(conflict)}</p>
      <p className="mt-0.5 text-xs text-soft">
        In {placeName(brain_root)}
        {hosts.length > 1 && ` on ${hosts.join(" and ")}`}, for {formatSpan(now - since_ms)}. Last
        checked {formatSpan(now - checked_ms)} ago.
        {withHunks.length > 0 && !hasLines && " The lines were not sent to this Hall."}
      </p>

      {hasLines && (
        <details open={isOpen} className="mt-1.5">
          <summary className="w-fit cursor-pointer rounded text-xs font-medium text-amber">
            Both sides’ lines
          </summary>
          {withHunks.map((file) => (
            <Hunks key={file.path} file={file} sides={sides} />
          ))}
        </details>
      )}
    </Notice>
  );
}

function Hunks({ file, sides }: { file: ConflictedFile; sides: Conflict["sides"] }): ReactNode {
  return file.hunks.map((hunk, index) => (
    <div key={index} className="@container mt-2">
      <p className="mb-1 font-mono text-[0.72rem] wrap-anywhere text-soft">
        {file.path}
        {hunk.symbol && ` › ${hunk.symbol}`}
      </p>
      <div className="grid grid-cols-1 gap-1.5 @2xl:grid-cols-2">
        {hunk.sides.map((excerpt, side) => (
          <figure
            key={side}
            className="min-w-0 rounded-lg border border-line bg-card px-2.5 py-1.5"
          >
            <figcaption className="flex gap-2 text-xs text-faint">
              <span className="truncate font-medium text-ink">
                {branchName(sides[side]?.branch ?? "")}
              </span>
              <span className="ml-auto whitespace-nowrap">{describeLines(excerpt)}</span>
            </figcaption>
            <Lines {...excerpt} />
          </figure>
        ))}
      </div>
    </div>
  ));
}

function Lines({ count, lines }: { count: number; lines?: string[] }): ReactNode {
  if (!lines || count === 0) {
    return <p className="mt-1 text-xs text-faint italic">{lines ? "Deleted" : "Not sent"}</p>;
  }
  return (
    <>
      <pre className="mt-1 font-mono text-xs wrap-anywhere whitespace-pre-wrap [font-variant-ligatures:none]">
        {lines.join("\n")}
      </pre>
      {count > lines.length && (
        <p className="text-xs text-faint">and {count - lines.length} more</p>
      )}
    </>
  );
}
