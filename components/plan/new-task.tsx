import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { taskHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { addTask } from "@/lib/modules/plan/contract";
import { AddForm } from "./add-form";

export function NewTask({
  room,
  slug,
  className,
}: {
  room: string;
  slug?: string;
  className?: string;
}): ReactNode {
  const [handle] = useOwnHandle();
  const add = useOperation(addTask);
  return (
    <div className={className}>
      <AddForm
        label="New task"
        placeholder="Add a task. It may end in @name or !high"
        action={
          <>
            <Plus /> Add
          </>
        }
        onAdd={(text) => add.mutateAsync({ room, slug, text, handle })}
      />
      <p role="status" className="mt-1 text-xs text-faint empty:hidden">
        {add.data && (
          <>
            Added{" "}
            <Link href={taskHref(room, add.data.uid)} className="link">
              {add.data.uid}
            </Link>
          </>
        )}
      </p>
    </div>
  );
}
