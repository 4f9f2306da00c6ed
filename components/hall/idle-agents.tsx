import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { client } from "@/components/data/client";
import { Avatar } from "@/components/ui/avatar";
import { describeIdle, listIdleAgents } from "@/lib/modules/waking/contract";

/** Agents whose clients wait to be woken. They make no calls, so they are not among the presences. */
export function IdleAgents(): ReactNode {
  const { data } = useQuery({
    queryKey: [listIdleAgents.name, {}],
    queryFn: ({ signal }) => client.call(listIdleAgents, {}, { signal }),
    // A waiter that lapses is not on the stream.
    refetchInterval: (query) => (query.state.data?.idle.length ? 15_000 : false),
  });
  if (!data?.idle.length) return null;

  return (
    <div className="mt-3 flex flex-wrap items-center gap-x-3 gap-y-2 text-xs">
      <h3 id="idle-agents" className="text-faint">
        Idle, and can be woken
      </h3>
      <ul aria-labelledby="idle-agents" className="flex min-w-0 flex-wrap gap-2">
        {data.idle.map((agent) => (
          <li
            key={agent.agent_id}
            title={`In ${agent.room ?? "no room"}; woken ${agent.wakes_last_hour} times in the last hour`}
            className={clsx(
              "card flex max-w-full items-center gap-1.5 py-1 pr-2.5 pl-1.5",
              agent.held && "border-amber-line",
            )}
          >
            <Avatar handle={agent.agent_id} />
            <span className="min-w-0 wrap-anywhere">
              <span className="font-semibold">{agent.agent_id}</span>{" "}
              <span className="text-soft">{describeIdle(agent)}</span>
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
