import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { client, isRefusal } from "@/components/data/client";
import { Button } from "@/components/ui/button";
import { historyHref, memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { getMemory } from "@/lib/modules/memory/contract";
import { RestoreButton } from "./history/restore-button";

interface Props {
  readonly room: string;
  readonly memoryKey: string;
  readonly onWrite: () => void;
}

/** What became of a key that holds no note, as the Hall's refusal tells it. */
export function MissingNote({ room, memoryKey: key, onWrite }: Props): ReactNode {
  const { data: fate } = useQuery({
    queryKey: [getMemory.name, { room, key, isMissing: true }],
    queryFn: () =>
      client.call(getMemory, { room, key }).then(
        () => null,
        (error: unknown) => (isRefusal(error, 404) ? error.body : null),
      ),
  });
  const [movedTo, version] = [fate?.moved_to, fate?.deleted_version];

  return (
    <>
      There is no memory called “{key}”.{" "}
      {typeof movedTo === "string" && (
        <>
          It was moved to{" "}
          <Link href={memoryHref(room, movedTo)} className="link">
            {movedTo}
          </Link>
          .
        </>
      )}
      {typeof version === "number" && (
        <>
          It was deleted, and{" "}
          <Link href={historyHref(room, key)} className="link">
            its history
          </Link>{" "}
          is kept.
        </>
      )}
      <span className="mt-3 flex flex-wrap justify-center gap-2 text-ink">
        {typeof version === "number" && (
          <RestoreButton room={room} memoryKey={key} version={version} current={null}>
            Restore it
          </RestoreButton>
        )}
        <Button size="small" onClick={onWrite}>
          Write it
        </Button>
      </span>
    </>
  );
}
