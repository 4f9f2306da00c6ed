import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { type Checkout, describeCheckout } from "@/lib/modules/presence/contract";
import { StateBadge } from "./state-badge";

/** An agent's branch and how it stands, for its chip. */
export function CheckoutLine({ checkout }: { checkout: Checkout }): ReactNode {
  const { branch, state } = checkout;
  return (
    <p className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-0.5 text-xs text-faint">
      <span className="flex max-w-full items-center gap-1 text-soft" title={branch ?? undefined}>
        <GitBranch className="size-3.5" />
        <span className="truncate font-mono text-[0.72rem]">{branch ?? "detached"}</span>
      </span>
      {(state === "conflict" || state === "ready") && <StateBadge state={state} />}
      <span>{describeCheckout(checkout)}</span>
    </p>
  );
}
