import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { checklistHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";

export function NextWork({ room }: { room: string }): ReactNode {
  return (
    <section aria-label="More work" className="card grid justify-items-start gap-3 p-4 text-sm">
      <p className="text-soft">
        The work goes on in the room’s plan. Tick tasks there, or add one: agents in the room hear
        of it on their next call.
      </p>
      <Link href={checklistHref(room)} className={buttonClass()}>
        <Plus /> Add a task
      </Link>
    </section>
  );
}
