import type { ReactNode } from "react";
import { VERDICTS } from "@/components/session/describe-session";
import { Meter } from "@/components/ui/meter";
import { isContested, type Metrics, type Verdict } from "@/lib/modules/sessions/contract";

/** `verdict` is given while the session is live, when the band above does not show one. */
export function MetricList({
  metrics,
  verdict,
}: {
  metrics: Metrics;
  verdict?: Verdict;
}): ReactNode {
  const { mpc, gar, scr, provenance_weight } = metrics;
  return (
    <div className="min-w-0">
      <p className="eyebrow mb-2 text-faint">
        {verdict ? `Interim score: ${VERDICTS[verdict].label}` : "The score"}
      </p>
      <dl className="grid grid-cols-2 gap-x-6 gap-y-3.5">
        <Metric name="Confidence" field="mpc" value={mpc} isWorrying={mpc < 0.5}>
          How sure the seats are, on average.
        </Metric>
        <Metric name="Alignment" field="gar" value={gar} isWorrying={gar < 0.6}>
          Seats not moving against the rest.
        </Metric>
        <Metric name="Went along" field="scr" value={scr} isWorrying={scr > 0}>
          Seats that gave way unpersuaded.
        </Metric>
        <Metric
          name="Weight"
          field="provenance_weight"
          value={provenance_weight}
          isWorrying={isContested(metrics)}
        >
          Overall. Under 0.60 is contested.
        </Metric>
      </dl>
    </div>
  );
}

interface MetricProps {
  readonly name: string;
  readonly field: keyof Metrics;
  readonly value: number;
  readonly isWorrying: boolean;
  readonly children: string;
}

function Metric({ name, field, value, isWorrying, children }: MetricProps): ReactNode {
  return (
    <div className="grid grid-cols-[1fr_auto] content-start items-baseline text-sm">
      <dt className="font-medium" title={field}>
        {name}
      </dt>
      <dd className="font-semibold tabular-nums">{value.toFixed(2)}</dd>
      <dd className="col-span-2 text-xs leading-snug text-faint">
        <Meter share={value} isWorrying={isWorrying} className="mt-1 mb-1.5" />
        {children}
      </dd>
    </div>
  );
}
