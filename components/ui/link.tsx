import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Prefetching would send a request for every link in a long list. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
