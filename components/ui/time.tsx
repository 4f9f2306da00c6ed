import type { ReactNode } from "react";
import { useFromNow } from "@/components/hooks/use-now";
import { formatSpan } from "./wording";

export function Ago({ time }: { time: string }): ReactNode {
  const then = new Date(time);
  const text = useFromNow((now) => {
    const age = now - then.getTime();
    return age < 60_000 ? "just now" : `${formatSpan(age)} ago`;
  });
  return (
    <time dateTime={time} title={then.toString()} className="whitespace-nowrap">
      {text}
    </time>
  );
}

export function TimeLeft({ until }: { until: string }): ReactNode {
  const text = useFromNow((now) => formatSpan(Date.parse(until) - now));
  return (
    <time dateTime={until} className="whitespace-nowrap tabular-nums">
      {text} left
    </time>
  );
}
