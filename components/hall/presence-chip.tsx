import clsx from "clsx";
import type { ReactNode } from "react";
import { CheckoutLine } from "@/components/branches/checkout-line";
import { Avatar } from "@/components/ui/avatar";
import { formatSpan } from "@/components/ui/wording";
import { withoutDecision } from "@/lib/modules/plan/contract";
import {
  describeSignal,
  placeName,
  type Presence,
  ROOM_ROOT_PREFIX,
} from "@/lib/modules/presence/contract";

interface Props {
  readonly presence: Presence;
  readonly now: number;
  readonly isColliding: boolean;
}

export function PresenceChip({ presence, now, isColliding }: Props): ReactNode {
  const { agent_id, root, caller_root, host, last_seen_ms, task_ref } = presence;
  return (
    <li className={clsx("card flex animate-arrive gap-3 p-3", isColliding && "border-amber-line")}>
      <Avatar handle={agent_id} size="large" />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-1.5 text-sm">
          <span className="truncate font-semibold" title={agent_id}>
            {agent_id}
          </span>
          <MutationDot presence={presence} />
          <time
            dateTime={new Date(last_seen_ms).toJSON()}
            className="ml-auto pl-1 text-xs whitespace-nowrap text-faint tabular-nums"
          >
            {formatSpan(now - last_seen_ms)} ago
          </time>
        </p>
        <p
          className="truncate font-mono text-[0.72rem] text-faint"
          title={[caller_root ?? root, host].filter(Boolean).join(" on ")}
        >
          {root.startsWith(ROOM_ROOT_PREFIX) ? root : placeName(root)}
          {caller_root && caller_root !== root && ` › ${placeName(caller_root)}`}
        </p>
        {presence.checkout && <CheckoutLine checkout={presence.checkout} />}
        {task_ref && (
          <p className="mt-1 line-clamp-2 text-xs text-soft" title={task_ref}>
            {withoutDecision(task_ref)}
          </p>
        )}
      </div>
    </li>
  );
}

/** Filled for a write that was seen, hollow for one that was only declared, absent for a reader. */
function MutationDot({ presence }: { presence: Presence }): ReactNode {
  const isObserved = presence.mutation.observed_at_ms != null;
  if (!isObserved && !presence.mutation.declared_intent) return null;

  const label = `${isObserved ? "Seen writing" : "Means to write"}: ${describeSignal(presence)}`;
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className={clsx(
        "size-2.5 shrink-0 rounded-full border-[1.5px] border-accent",
        isObserved && "bg-accent",
      )}
    />
  );
}
