import type { ReactNode } from "react";
import { Badge, type BadgeTone } from "@/components/ui/badge";
import type { BranchState } from "@/lib/modules/presence/contract";

const LOOKS: Record<BranchState, { label: string; tone: BadgeTone }> = {
  base: { label: "Base", tone: "plain" },
  idle: { label: "No changes", tone: "plain" },
  working: { label: "In progress", tone: "plain" },
  conflict: { label: "Conflict", tone: "amber" },
  ready: { label: "Ready to land", tone: "accent" },
};

export function StateBadge({ state }: { state: BranchState }): ReactNode {
  return <Badge tone={LOOKS[state].tone}>{LOOKS[state].label}</Badge>;
}
