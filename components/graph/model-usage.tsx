import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { Meter } from "@/components/ui/meter";
import { Section } from "@/components/ui/section";
import { formatNumber } from "@/components/ui/wording";
import { getModelUsage } from "@/lib/modules/llm/contract";

const NEARLY_SPENT = 0.9;
const COLUMNS = ["Calls", "Fell back", "Tokens"];

/** The room's tokens by stage. Nothing, unless a language model is set. */
export function ModelUsage({ room }: { room: string }): ReactNode {
  const { data } = useQuery(operationQuery(getModelUsage, { room }));
  if (!data?.model) return null;
  const { model, stages, spent_today: spent, daily_tokens: cap } = data;
  const share = cap > 0 ? Math.min(1, spent / cap) : 1;

  return (
    <Section title="Model" aside={<span className="font-mono text-xs text-faint">{model}</span>}>
      <div className="card px-5 py-4 text-sm">
        <table className="w-full text-right tabular-nums">
          <thead>
            <tr className="eyebrow text-faint">
              <th className="pb-1.5 text-left font-semibold">Stage</th>
              {COLUMNS.map((name) => (
                <th key={name} className="pb-1.5 font-semibold">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {stages.map(({ stage, calls, fallbacks, input_tokens, output_tokens }) => (
              <tr key={stage} className="border-t border-line">
                <th scope="row" className="py-1.5 text-left font-medium capitalize">
                  {stage}
                </th>
                <td>{formatNumber(calls)}</td>
                <td>{formatNumber(fallbacks)}</td>
                <td>{formatNumber(input_tokens + output_tokens)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <Meter share={share} isWorrying={share >= NEARLY_SPENT} className="mt-3" />
        <p className="mt-1.5 text-xs text-faint">
          Today, all rooms have spent {formatNumber(spent)} of {formatNumber(cap)} tokens.
        </p>
      </div>
    </Section>
  );
}
