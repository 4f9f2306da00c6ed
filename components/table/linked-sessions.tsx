import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { channelHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import type { TableView } from "@/lib/modules/sessions/contract";

/** A change moves the Table to a linked session. A page that is open at the time goes with it. */
export function LinkedSessions({ table }: { table: TableView }): ReactNode {
  const { change, next_session: next } = table;
  const [nextAtFirst] = useState(next);
  const router = useRouter();

  useEffect(() => {
    if (next && next !== nextAtFirst) router.push(channelHref(next));
  }, [next, nextAtFirst, router]);

  if (!change && !next) return null;
  return (
    <div className="mb-4 grid gap-1 rounded-xl bg-sunken px-4 py-2.5 text-sm text-soft">
      {change && (
        <p>
          {change.summary} The rest of{" "}
          <Link href={channelHref(change.session)} className="link">
            the earlier plan
          </Link>{" "}
          stands.
        </p>
      )}
      {next && (
        <p>
          A need was reopened after this.{" "}
          <Link href={channelHref(next)} className="link">
            Go to the change
          </Link>
        </p>
      )}
    </div>
  );
}
