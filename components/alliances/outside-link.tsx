import type { ReactNode } from "react";
import { isWebAddress } from "@/lib/modules/node/contract";

/** Named by its own host, so that it cannot pass for another site, and told nothing of this page. */
export function OutsideLink({ href }: { href: string }): ReactNode {
  if (!isWebAddress(href)) return href;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow" className="link">
      {new URL(href).host}
    </a>
  );
}
