import type { ReactNode } from "react";
import { SafeLink } from "@/components/ui/markdown";
import type { EventMetadata } from "@/lib/modules/messages/contract";

export function Provenance({ event }: { event: EventMetadata | undefined }): ReactNode {
  if (!event?.provenance?.length) return null;
  return (
    <p className="flex flex-wrap gap-x-3 font-mono text-[0.72rem] leading-6 text-faint">
      {event.provenance.map(({ type, ref, url }, index) => (
        <span key={index}>
          {type} <SafeLink href={url}>{ref}</SafeLink>
        </span>
      ))}
    </p>
  );
}
