import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

/** Amber, and so only for what needs attention. */
export function Notice({ children, className, ...rest }: ComponentProps<"div">): ReactNode {
  return (
    <div
      className={clsx(
        "flex gap-2.5 rounded-xl border border-amber-line bg-amber-wash px-3.5 py-2.5 text-sm",
        className,
      )}
      {...rest}
    >
      <TriangleAlert className="mt-0.5 text-amber" />
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}

export function ErrorNotice({
  error,
  className,
}: {
  error: Error | null | undefined;
  className?: string;
}): ReactNode {
  if (!error) return null;
  return (
    <Notice role="alert" className={className}>
      {error.message}
    </Notice>
  );
}
