import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import {
  type Collision,
  describeCollision,
  describeSignal,
  type Presence,
} from "@/lib/modules/presence/contract";

export function CollisionNotice({
  collision,
  presences,
}: {
  collision: Collision;
  presences: readonly Presence[];
}): ReactNode {
  const seen = presences
    .filter(({ agent_id }) => collision.agent_ids.includes(agent_id))
    .map((presence) => `${presence.agent_id} ${describeSignal(presence)}.`);
  return (
    <Notice role="note" aria-label="Collision" className="mb-2.5 animate-arrive">
      <p className="font-medium">{describeCollision(collision, presences)}</p>
      <p className="mt-0.5 text-xs text-soft">{seen.join(" ")}</p>
    </Notice>
  );
}
