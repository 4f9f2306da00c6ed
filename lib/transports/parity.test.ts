import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "@/scripts/lib/run.mjs";
import { findUnsentFields } from "@/scripts/lib/sent-fields.mjs";
import { filesIn } from "@/scripts/lib/stamp.mjs";

/** The input fields that a tool or a command does not offer, by operation. */
const LEFT_OUT = {
  // Each field of a tool costs tokens in every conversation, so tuning and filters stay out.
  tools: {
    attachToOptions: ["allow_new"],
    awaitNews: ["sender"],
    createRoom: ["description"],
    getBriefing: ["budget"],
    joinSession: ["allow_new"],
    listAsks: ["room"],
    listMessages: ["before", "message_type", "recipient", "sender", "since"],
    queryGraph: ["limit"],
    replyToTick: ["descriptions", "evidence", "no_work", "tasks"],
    searchHall: ["min_similarity", "mode", "tags_filter"],
    searchMemories: ["min_similarity", "mode", "tags_filter"],
    spawnSession: [
      "join_window_s",
      "n_steps",
      "needs.detail",
      "needs.minutes",
      "needs.time",
      "slots",
    ],
    verifyAnchor: ["account", "sha256", "transaction"],

    // The stdio server adds what git knows.
    addTask: ["branch", "slug"],
    claimNextTask: ["branch", "ttl_seconds"],
    claimTask: ["branch", "ttl_seconds"],
    handshake: ["project_id"],
    toggleTask: ["branch", "commit", "landed"],

    // These guard a page's stale view. An agent names a task by its uid.
    blockTask: ["expect_text"],
    editTask: ["add_after", "expect_details", "expect_text", "owner"],
    getTask: ["expect_text"],
    noteTask: ["expect_text"],
    releaseTask: ["expect_holder"],
    unblockTask: ["expect_text"],
  },

  commands: {
    // Paging and filters that only the pages need.
    getGraph: ["limit"],
    getSession: ["parent_room"],
    listMessages: ["before", "offset", "recipient"],
    listSessions: ["offset", "state"],
    lookupAccount: ["account"],

    // It goes in a header.
    handshake: ["project_id"],

    // These guard a page's stale view.
    advanceTable: ["from"],
    blockTask: ["expect_text"],
    dropTask: ["expect_text"],
    editTask: ["expect_details", "expect_text"],
    getTask: ["expect_text"],
    moveMemory: ["base_hash", "base_version"],
    noteTask: ["expect_text"],
    releaseTask: ["expect_holder", "expect_text"],
    restoreMemory: ["base_hash", "base_version"],
    unblockTask: ["expect_text"],
  },
};

const sourcesIn = (folder) =>
  filesIn(folder)
    .filter((file) => !file.includes(".test."))
    .map((file) => path.join(ROOT, file));

test("each input field is sent by its operation's tool and command, or is listed as left out", () => {
  const unsent = findUnsentFields({
    tools: sourcesIn("lib/transports/tools"),
    commands: sourcesIn("lib/transports/cli"),
  });

  expect(unsent).toEqual(LEFT_OUT);
});
