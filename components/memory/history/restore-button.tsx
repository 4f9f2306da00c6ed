import { Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { memoryHref } from "@/components/ui/hrefs";
import { ErrorNotice } from "@/components/ui/notice";
import { restoreMemory } from "@/lib/modules/memory/contract";

interface Props {
  readonly room: string;
  readonly memoryKey: string;
  readonly version: number;
  /** The version that the person sees as current, so that a later one is not replaced unseen. */
  readonly current: number | null;
  readonly opensNote?: boolean;
  readonly children: ReactNode;
}

export function RestoreButton(props: Props): ReactNode {
  const { room, memoryKey: key, version, current, opensNote, children } = props;
  const [handle] = useOwnHandle();
  const router = useRouter();
  const restore = useOperation(restoreMemory);

  const press = (): void => {
    restore.mutateAsync({ room, key, version, handle, base_version: current ?? 0 }).then(
      () => opensNote && router.push(memoryHref(room, key)),
      () => undefined,
    );
  };
  return (
    <>
      <Button size="small" isBusy={restore.isPending || restore.isSuccess} onClick={press}>
        <Undo2 /> {children}
      </Button>
      <ErrorNotice error={restore.error} className="w-full" />
    </>
  );
}
