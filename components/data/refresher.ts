import type { Query, QueryClient } from "@tanstack/react-query";
import type { OperationKey } from "./operation-query";
import type { Outdated } from "./outdated-by";

const PAUSE_MS = 300;

/**
 * Refetches outdated queries: at once after a quiet spell, and a few times a second in a burst.
 * A fetch under way may predate the change, so it is left to finish and is then made again.
 */
export function createRefresher(queryClient: QueryClient): (isOutdated: Outdated) => void {
  const outdated = new Set<Query>();
  let pause: ReturnType<typeof setTimeout> | undefined;

  const flush = (): void => {
    pause = outdated.size > 0 ? setTimeout(flush, PAUSE_MS) : undefined;
    for (const query of outdated) {
      if (query.state.fetchStatus !== "idle") continue;
      outdated.delete(query);
      void queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
    }
  };

  return (isOutdated) => {
    for (const query of queryClient.getQueryCache().getAll()) {
      if (isOutdated(query.queryKey as OperationKey)) outdated.add(query);
    }
    if (pause === undefined) flush();
  };
}
