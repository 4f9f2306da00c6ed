"use client";

import type { ReactNode } from "react";
import { useIsInHall } from "@/components/hooks/use-login";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { SporePrint } from "@/components/ui/spore-print";
import { PageTitle } from "./page-title";

interface Props {
  readonly title: string;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

/** A whole page that says why there is nothing to show, and leads back. */
export function DeadEnd({ title, action, children }: Props): ReactNode {
  const isInHall = useIsInHall();
  return (
    <div className="mx-auto grid max-w-md justify-items-center gap-4 py-20 text-center">
      <PageTitle>{title}</PageTitle>
      <SporePrint name={title} share={0} gills={120} className="size-40" />
      <h1 className="display text-5xl">{title}</h1>
      <p className="text-soft">{children}</p>
      <div className="mt-2 flex gap-2">
        {action}
        {isInHall && (
          <Link href="/" className={buttonClass({ tone: "primary" })}>
            Back to the Hall
          </Link>
        )}
      </div>
    </div>
  );
}
