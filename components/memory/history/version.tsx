import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Segmented } from "@/components/ui/segmented";
import { diffMemory, getMemory } from "@/lib/modules/memory/contract";
import { NoteBody } from "../note";
import { RestoreButton } from "./restore-button";

const VIEWS = { changes: "Changes", text: "Text" };
const MOST_LINES = 2000;

interface Place {
  readonly room: string;
  readonly memoryKey: string;
  readonly version: number;
}

/** `current` is null while the memory is deleted. */
export function Version({ current, ...place }: Place & { current: number | null }): ReactNode {
  const [view, setView] = useState<keyof typeof VIEWS>("changes");
  const { version } = place;
  return (
    <section aria-label={`Version ${version}`} className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
        {version !== current && (
          <RestoreButton {...place} current={current} opensNote>
            Restore version {version}
          </RestoreButton>
        )}
      </div>
      {view === "changes" ? <Changes {...place} /> : <Text {...place} />}
    </section>
  );
}

function Text({ room, memoryKey: key, version }: Place): ReactNode {
  const query = useQuery(operationQuery(getMemory, { room, key, version }));
  return (
    <Loaded query={query} what="the version">
      {(memory) => (
        <div>
          {memory.title && <h2 className="display mb-3 text-3xl">{memory.title}</h2>}
          <NoteBody memory={memory} />
        </div>
      )}
    </Loaded>
  );
}

function Changes({ room, memoryKey: key, version: to }: Place): ReactNode {
  const query = useQuery(operationQuery(diffMemory, { room, key, to }));
  return (
    <Loaded query={query} what="the changes">
      {({ patch }) => {
        // The first two lines name the versions, and the third opens the first part.
        const lines = patch.split("\n").slice(3, -1);
        if (lines.length === 0) return <Empty>Its text did not change.</Empty>;
        return (
          <div
            role="group"
            aria-label="Changes"
            className="overflow-hidden rounded-xl border border-line py-1 font-mono text-xs leading-relaxed whitespace-pre-wrap"
          >
            {lines.slice(0, MOST_LINES).map((line, index) => (
              <Line key={index} line={line} />
            ))}
            {lines.length > MOST_LINES && (
              <p className="px-3 pt-2 font-sans text-soft">
                Only the first {MOST_LINES} lines are shown. “mycelium memory diff” gives all.
              </p>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function Line({ line }: { line: string }): ReactNode {
  const [sign, text] = [line.charAt(0), line.slice(1)];
  if (sign === "@") return <hr className="my-1.5 border-dashed border-line" />;

  const Tag = sign === "+" ? "ins" : sign === "-" ? "del" : "div";
  return (
    <Tag
      className={clsx(
        "grid grid-cols-[1.25rem_minmax(0,1fr)] px-3 no-underline",
        sign === "+" && "bg-accent-wash",
        sign === "-" && "bg-sunken text-soft",
      )}
    >
      <span aria-hidden className="select-none">
        {sign === "-" ? "−" : sign}
      </span>
      <span className={clsx(sign === "-" && "line-through decoration-edge")}>{text}</span>
    </Tag>
  );
}
