import { type ReactNode, useId } from "react";
import { formatNumber } from "./wording";

interface Props {
  readonly title: string;
  readonly count?: number;
  /** Shown opposite the title. */
  readonly aside?: ReactNode;
  readonly id?: string;
  readonly className?: string;
  readonly children: ReactNode;
}

export function Section({ title, count, aside, children, ...rest }: Props): ReactNode {
  const headingId = useId();
  return (
    <section aria-labelledby={headingId} {...rest}>
      <div className="mb-3 flex min-h-8 flex-wrap items-center gap-x-4 gap-y-1">
        <h2 id={headingId} className="font-serif text-2xl leading-none font-semibold lining-nums">
          {count === undefined ? title : `${title} · ${formatNumber(count)}`}
        </h2>
        <span aria-hidden className="h-px min-w-4 flex-1 bg-line" />
        {aside}
      </div>
      {children}
    </section>
  );
}
