import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "@/components/hooks/use-me";
import { useSession } from "@/components/hooks/use-session";
import { BriefForm } from "@/components/table/panel/brief-form";
import { channelHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import type { TableView } from "@/lib/modules/sessions/contract";

export function FirstBrief({ room, table }: { room: string; table: TableView }): ReactNode {
  const sessionQuery = useSession(room, table.short_id);
  const meQuery = useMe(table.session, true);
  const router = useRouter();
  const href = channelHref(table.session);

  return (
    <>
      <h2 className="font-serif text-2xl font-semibold">Brief your agent</h2>
      <p className="mb-5 text-sm text-soft">
        Skip any question, or{" "}
        <Link href={href} className="link">
          go to the Table
        </Link>{" "}
        and answer there.
      </p>
      <Loaded query={sessionQuery} what="the session">
        {(session) => (
          <Loaded query={meQuery} what="your seat">
            {({ brief }) => (
              <BriefForm
                table={table}
                session={session}
                saved={brief}
                onSaved={() => router.replace(href)}
              />
            )}
          </Loaded>
        )}
      </Loaded>
    </>
  );
}
