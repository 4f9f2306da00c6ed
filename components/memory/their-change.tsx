import clsx from "clsx";
import { diffLines } from "diff";
import { type ReactNode, useMemo } from "react";

export function TheirChange({ before, after }: { before: string; after: string }): ReactNode {
  const changes = useMemo(() => {
    const found = diffLines(`${before}\n`, `${after}\n`, { timeout: 500 });
    return (
      found?.filter(({ added, removed }) => added || removed) ?? [{ added: true, value: after }]
    );
  }, [before, after]);

  return (
    <div
      role="group"
      aria-label="Their change"
      tabIndex={0}
      className="my-3 max-h-56 overflow-y-auto rounded-lg bg-card font-mono text-xs leading-relaxed whitespace-pre-wrap"
    >
      {changes.length === 0 && <p className="px-3 py-1">Only its tags or other details changed.</p>}
      {changes.map(({ added, value }, index) => {
        const Change = added ? "ins" : "del";
        return (
          <Change
            key={index}
            className={clsx(
              "block px-3 py-1",
              added ? "bg-accent-wash no-underline" : "text-faint",
            )}
          >
            {value}
          </Change>
        );
      })}
    </div>
  );
}
