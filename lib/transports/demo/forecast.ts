import { reportForecast } from "@/lib/modules/presence/contract";
import type { Stage } from "./cast";

const QUEUE = "src/sync/queue.ts";

const CAPPED = ["  if (log.length >= MAX_EDITS) log.shift();", "  log.push(edit);"];
const MERGED = [
  "  const earlier = log.findLast(sameField(edit));",
  "  log.push(mergeEdits(earlier, edit));",
];

/** Reports what `mycelium forecast` would find, since the demo has no repository. */
export async function forecastConflict(stage: Stage): Promise<void> {
  const reviewer = stage.actor("reviewer");
  const { root, callerRoot: review = "" } = reviewer.workplace;
  const release = stage.actor("planner").workplace.callerRoot ?? "";
  const edited = ["src/sync/merge.ts", QUEUE, "src/ui/note-card.tsx"];
  const sides = [
    { start: 41, count: CAPPED.length, lines: CAPPED },
    { start: 44, count: MERGED.length, lines: MERGED },
  ];

  await reviewer.call(reportForecast, {
    root,
    host: "demo",
    room: stage.room,
    observed_ms: Date.now(),
    base: "main",
    worktrees: [
      { path: root, branch: "main", files: edited, uncommitted: edited, ahead: 0, behind: 0 },
      {
        path: release,
        branch: "release-notes",
        files: ["CHANGELOG.md"],
        uncommitted: [],
        ahead: 2,
        behind: 0,
      },
      {
        path: review,
        branch: "cap-edit-log",
        files: [QUEUE],
        uncommitted: [QUEUE],
        ahead: 1,
        behind: 1,
      },
    ],
    conflicts: [
      {
        branches: ["cap-edit-log", "main"],
        worktrees: [review, root],
        tried: true,
        files: [
          {
            path: QUEUE,
            kind: "contents",
            symbols: ["enqueue"],
            hunks: [{ symbol: "enqueue", sides }],
          },
        ],
      },
    ],
  });
  await stage.pause();
}
