import type { ReactNode } from "react";
import { useHealth } from "@/components/hooks/use-health";
import { Meter } from "@/components/ui/meter";
import { describeSearch } from "./describe-search";

/** Silent while search is all that it can be. */
export function SearchState(): ReactNode {
  const health = useHealth().data;
  const state = health && describeSearch(health);
  if (!state || state.isWhole) return null;
  return (
    <p className="mt-2 text-xs text-faint">
      {state.text} {health.reason}
      {state.share !== undefined && <Meter share={state.share} className="mt-1.5 max-w-sm" />}
    </p>
  );
}
