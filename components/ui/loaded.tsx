import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

interface Props<Data> {
  readonly query: { data: Data | undefined; error: Error | null; refetch: () => Promise<unknown> };
  /** What is being read, as it would follow "Loading". */
  readonly what: string;
  readonly children: (data: Data) => ReactNode;
}

/** A query's loading and error states. What was last read stays up through a failed refresh. */
export function Loaded<Data>({ query, what, children }: Props<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) {
    return (
      <Notice role="alert" className="my-2">
        Could not load {what}. {query.error.message}{" "}
        <button type="button" className="link" onClick={() => void query.refetch()}>
          Try again
        </button>
      </Notice>
    );
  }
  return (
    <div role="status" aria-label={`Loading ${what}`} className="grid animate-pulse gap-2.5 py-3">
      <div className="h-3.5 w-2/3 rounded-full bg-sunken" />
      <div className="h-3.5 w-2/5 rounded-full bg-sunken" />
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="rounded-2xl border border-dashed border-edge/70 px-5 py-5 text-center text-sm text-faint">
      {children}
    </p>
  );
}

export function LoadMore({
  query,
  children,
}: {
  query: UseInfiniteQueryResult;
  children: ReactNode;
}): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <Button
      tone="quiet"
      size="small"
      className="mt-2"
      isBusy={query.isFetchingNextPage}
      onClick={() => void query.fetchNextPage()}
    >
      {children}
    </Button>
  );
}
