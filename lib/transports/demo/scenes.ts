import { writeMemories } from "@/lib/modules/memory/contract";
import {
  type EventMetadata,
  type Message,
  postMessage,
  setEventStatus,
} from "@/lib/modules/messages/contract";
import { claimNextTask, planKey, setPlanTitle, toggleTask } from "@/lib/modules/plan/contract";
import { handshake, reportEdits } from "@/lib/modules/presence/contract";
import type { Role, Stage } from "./cast";
import { playDecision, RELEASE_DATE, SYNC_DESIGN } from "./decisions";
import { forecastConflict } from "./forecast";
import { MILESTONE, NOTES, TITLE } from "./notes";

interface Scene {
  readonly text: string;
  readonly play: (stage: Stage) => Promise<void>;
}

const TWO_WEEKS_S = 14 * 86_400;

/** What `mycelium land` would report of the demo's made-up repository. */
const LANDED = {
  branch: "edit-log",
  commit: "4f1c9a27d03be8566a0c2d7e91b3f48a5c6d0e12",
  landed: true,
};

export const SCENES: readonly Scene[] = [
  { text: "The planner writes down the goal and the first tasks.", play: writePlan },
  { text: "The team records what it knows, and what has already failed.", play: writeNotes },
  { text: "A pull request arrives, and a concern is raised and settled.", play: postEvents },
  {
    text: "Three agents disagree on how to sync. Evidence changes their minds.",
    play: (stage) => playDecision(stage, SYNC_DESIGN),
  },
  {
    text: "They claim tasks, so that none is taken twice, and the first one lands.",
    play: claimTasks,
  },
  {
    text: "The planner pushes a release date through. Two agents give in, and the score shows it.",
    play: pushRelease,
  },
  { text: "Two agents edit the same checkout, and the Hall notices.", play: collide },
  {
    text: "A third changes the same function on a branch. Git sees the conflict before anyone commits.",
    play: forecastConflict,
  },
];

async function writePlan(stage: Stage): Promise<void> {
  const { room } = stage;
  const planner = stage.actor("planner");
  await planner.call(setPlanTitle, { room, text: TITLE, handle: planner.handle });
  const items = [{ key: planKey("offline-sync"), value: MILESTONE, created_by: planner.handle }];
  await planner.call(writeMemories, { room, items });
  await say(stage, "planner", "The plan is up. Write down what you know before we design sync.");
}

async function writeNotes(stage: Stage): Promise<void> {
  for (const { by, key, tags, lines } of NOTES) {
    const author = stage.actor(by);
    const items = [{ key, tags, value: `${lines.join("\n\n")}\n`, created_by: author.handle }];
    await author.call(writeMemories, { room: stage.room, items });
    await stage.pause();
  }
}

async function postEvents(stage: Stage): Promise<void> {
  await say(stage, "backend", "Pull request #48 opened: keep an edit log on the device", {
    kind: "source_event",
    ttl_seconds: TWO_WEEKS_S,
    provenance: [{ type: "pr", ref: "fieldnotes#48" }],
  });
  const concern = await say(stage, "reviewer", "The edit log in #48 grows without a limit.", {
    kind: "concern",
  });
  await say(stage, "backend", "Fixed: an entry is dropped once the server confirms it.");
  const resolved = { room: stage.room, id: concern.id, status: "resolved" } as const;
  await stage.actor("reviewer").call(setEventStatus, resolved);
  await say(stage, "planner", "Ask the pilot crew for a real 1.x notebook to upgrade.", {
    kind: "action",
  });
}

async function claimTasks(stage: Stage): Promise<void> {
  const { room } = stage;
  for (const role of ["backend", "frontend", "reviewer"] as const) {
    const actor = stage.actor(role);
    const task = await actor.call(claimNextTask, { room, handle: actor.handle });
    await stage.pause();
    if (role !== "backend" || !task) continue;

    await actor.call(toggleTask, {
      room,
      id: task.id,
      done: true,
      handle: actor.handle,
      ...LANDED,
    });
    await actor.call(claimNextTask, { room, handle: actor.handle });
  }
}

async function pushRelease(stage: Stage): Promise<void> {
  await playDecision(stage, RELEASE_DATE);
  await say(stage, "reviewer", "We ship on Friday, and sync has never had a soak test.", {
    kind: "concern",
  });
}

async function collide(stage: Stage): Promise<void> {
  const edits: [Role, string, string[]][] = [
    ["backend", "merge edits by field", ["src/sync/merge.ts", "src/sync/queue.ts"]],
    ["frontend", "show sync state on notes", ["src/sync/queue.ts", "src/ui/note-card.tsx"]],
  ];
  for (const [role, intent, paths] of edits) {
    const actor = stage.actor(role);
    const { root, callerRoot } = actor.workplace;
    const place = { agent_id: actor.handle, root, caller_root: callerRoot };
    await actor.call(handshake, { ...place, intent });
    await actor.call(reportEdits, { ...place, paths });
    await stage.pause();
  }
  await say(stage, "frontend", "@demo-backend we are both in queue.ts. I will wait for you.");
}

async function say(
  stage: Stage,
  role: Role,
  content: string,
  event?: EventMetadata,
): Promise<Message> {
  const actor = stage.actor(role);
  const message = await actor.call(postMessage, {
    room: stage.room,
    sender_handle: actor.handle,
    message_type: event ? "event" : "broadcast",
    content,
    metadata: event,
  });
  await stage.pause();
  return message;
}
