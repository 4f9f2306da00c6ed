import clsx from "clsx";
import { type ReactNode, useId, useMemo, useState } from "react";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import { countOf } from "@/components/ui/wording";
import type { Task, TaskState } from "@/lib/modules/plan/contract";
import { type Arrow, chooseArrows, layOutMap, NODE } from "./lay-out-map";

interface Props {
  readonly tasks: readonly Task[];
  readonly byUid: ReadonlyMap<string, Task>;
  readonly hrefOf: (uid: string) => string;
}

const LOOKS: Record<TaskState, string> = {
  ready: "border-accent bg-card",
  claimed: "border-accent bg-accent-wash",
  waiting: "border-dashed border-edge bg-card",
  blocked: "border-amber-line bg-amber-wash",
  done: "border-line bg-sunken text-faint",
  dropped: "border-line bg-sunken text-faint",
};

export function DependencyMap({ tasks, byUid, hrefOf }: Props): ReactNode {
  const { arrows, leftOut } = chooseArrows(tasks, byUid);
  if (arrows.length === 0) return null;
  return (
    <Section
      title="What waits on what"
      aside={
        leftOut > 0 && (
          <p className="text-xs text-faint">
            {countOf(leftOut, "later task")} not drawn. Search to see them.
          </p>
        )
      }
    >
      <Drawing arrows={JSON.stringify(arrows)} byUid={byUid} hrefOf={hrefOf} />
    </Section>
  );
}

/** `arrows` is JSON, so that the layout is kept for as long as they are the same. */
function Drawing({ arrows, byUid, hrefOf }: Omit<Props, "tasks"> & { arrows: string }): ReactNode {
  const { width, height, places, paths } = useMemo(
    () => layOutMap(JSON.parse(arrows) as Arrow[]),
    [arrows],
  );
  const [pointedAt, setPointedAt] = useState<string>();
  const head = useId();

  return (
    <div className="card max-h-[36rem] overflow-auto p-4">
      <div className="relative mx-auto" style={{ width, height }}>
        <svg
          aria-hidden
          width={width}
          height={height}
          className="absolute inset-0 overflow-visible"
        >
          <marker
            id={head}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
          >
            <path d="M0,0L8,4L0,8Z" className="fill-faint" />
          </marker>
          {paths.map(({ arrow, path }) => (
            <path
              key={arrow.join()}
              d={path}
              markerEnd={`url(#${head})`}
              className={clsx(
                "fill-none",
                arrow.includes(pointedAt ?? "")
                  ? "stroke-accent stroke-2"
                  : "stroke-edge stroke-[1.25]",
              )}
            />
          ))}
        </svg>
        {[...places]
          .sort(([, a], [, b]) => a.x - b.x || a.y - b.y)
          .map(([uid, { x, y }]) => {
            const task = byUid.get(uid);
            if (!task) return null;
            return (
              <Link
                key={uid}
                href={hrefOf(uid)}
                scroll={false}
                title={task.title}
                onPointerEnter={() => setPointedAt(uid)}
                onPointerLeave={() => setPointedAt(undefined)}
                onFocus={() => setPointedAt(uid)}
                onBlur={() => setPointedAt(undefined)}
                style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
                className={clsx(
                  "absolute grid grid-cols-1 content-center rounded-xl border px-3",
                  LOOKS[task.state],
                )}
              >
                <span className="truncate text-sm font-medium">{task.title}</span>
                <span className="truncate text-xs text-faint">
                  {task.state === "claimed"
                    ? `with ${task.claimed_by ?? "its parent"}`
                    : task.state}
                </span>
              </Link>
            );
          })}
      </div>
    </div>
  );
}
