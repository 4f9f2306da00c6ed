"use client";

import type { ReactNode } from "react";
import { DeadEnd } from "@/components/shell/dead-end";
import { Button } from "@/components/ui/button";

export default function ErrorPage({
  error,
  reset,
}: {
  error: Error;
  reset: () => void;
}): ReactNode {
  return (
    <DeadEnd title="This page broke" action={<Button onClick={reset}>Try again</Button>}>
      Your rooms are untouched. The page said: {error.message}
    </DeadEnd>
  );
}
